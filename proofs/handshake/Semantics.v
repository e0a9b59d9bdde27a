(** Every run of a pattern, against a Dolev-Yao attacker.

    A session advances one operation at a time, so the attacker sees each field as it is
    written and supplies each field as it is read. A session that is given a bad tag simply
    takes no further step. Transport is ordered and full-duplex, with no limit on length. *)
From Mirrorball.Handshake Require Export Validity.

(** What a session has done, newest first, with each operation's plaintext or result. *)
Definition view := list (op * term).

Inductive event :=
| Step (s : session) (past : view) (o : op) (value : term)
| Leak (k : key).

(** Newest first. *)
Definition trace := list event.

Definition session_eq_dec (a b : session) : {a = b} + {a <> b}.
Proof. repeat decide equality. Defined.

Fixpoint view_of (s : session) (tr : trace) : view :=
  match tr with
  | [] => []
  | Step s' past o value :: earlier =>
      if session_eq_dec s s' then (o, value) :: past else view_of s earlier
  | Leak _ :: earlier => view_of s earlier
  end.

(** * Encryption *)

Definition is_encrypted (o : op) : bool :=
  match o with Field _ _ Encrypted => true | _ => false end.

Definition is_absorbed (o : op) : bool :=
  match o with Field _ _ Unabsorbed => false | _ => true end.

Definition is_transport (o : op) : bool :=
  match o with Field _ Transport _ => true | _ => false end.

(** After Split, each direction has a state of its own. *)
Definition bears_on (o earlier : op) : bool :=
  match earlier, o with
  | Field r Transport _, Field r' _ _ => same_role r r'
  | _, _ => true
  end.

Definition history (o : op) (past : view) : view := filter (fun e => bears_on o (fst e)) past.

(** What the transcript holds of it. Some dialects leave cleartext out. *)
Definition absorbed (o : op) (past : view) : view :=
  filter (fun e => is_absorbed (fst e)) (history o past).

(** What Disco and standard Noise do differently. A field that follows the view [past] is
    encrypted under [key_for], and its tag covers [bound_to] as well. *)
Class construction := Construction {
  key_for : op -> view -> term;
  bound_to : op -> view -> term;
  (** Whether a passive attacker passes on only the ephemerals of the victim's peer's role. *)
  passive_keeps_roles : bool
}.

Definition wire {cs : construction} (o : op) (past : view) (value : term) : term :=
  if is_encrypted o then Seal (key_for o past) (bound_to o past) value else value.

(** * The attacker *)

Definition sends (s : session) (o : op) : Prop := exists c p, o = Field (plays s) c p.
Definition receives (s : session) (o : op) : Prop := exists c p, o = Field (peer (plays s)) c p.

(** Two different steps of honest sessions encrypt under [k]. *)
Definition used_twice {cs : construction} (tr : trace) (k : term) : Prop :=
  exists s past o v s' past' o' v',
    In (Step s past o v) tr /\ sends s o /\ is_encrypted o = true /\ key_for o past = k
    /\ In (Step s' past' o' v') tr /\ sends s' o' /\ is_encrypted o' = true /\ key_for o' past' = k
    /\ (s, past) <> (s', past').

Inductive knows {cs : construction} (tr : trace) : term -> Prop :=
| has_public n : knows tr (Public n)
| has_generator : knows tr Generator
| has_low_order n : knows tr (LowOrder n)
| has_own_key n : knows tr (Private (Owned n))
| has_public_key k : knows tr (public_key k)
| has_leak k : In (Leak k) tr -> knows tr (Private k)
| overhears s past o v : In (Step s past o v) tr -> sends s o -> knows tr (wire o past v)
| raises k point : knows tr (Private k) -> knows tr point -> knows tr (dh k point)
| takes_root k b ks n :
    knows tr (Private k) -> knows tr (Power b (insert k ks) n) -> knows tr (Power b ks n)
| reencodes b ks m n : knows tr (Power b ks m) -> knows tr (Power b ks n)
(** Once DH is broken she has every DH result, even for a public key that was never sent. *)
| breaks_dh b ks n : knows tr (Private (Trapdoor Dh)) -> knows tr (Power b ks n)
| has_kem_key k which : knows tr (KemKey k which)
| has_ciphertext coins which public : knows tr (ciphertext coins which public)
(** She puts any secret that she has under any key, in any number of ways: nothing binds. *)
| encapsulates_any public secret n : knows tr secret -> knows tr (Capsule public secret n)
| has_coins coins which public : knows tr (Private coins) -> knows tr (Shared coins which public)
| opens_capsule coins which k j :
    knows tr (Private k) -> knows tr (Shared coins which (KemKey k j))
| exploits_bad_key coins which public :
    (forall k j, public <> KemKey k j) -> knows tr (Shared coins which public)
| breaks_kem coins which public :
    knows tr (Private (Trapdoor Kem)) -> knows tr (Shared coins which public)
| absorbs st item : knows tr st -> knows tr item -> knows tr (Absorb st item)
| rewinds st item : knows tr (Absorb st item) -> knows tr st
| extracts st item : knows tr (Absorb st item) -> knows tr item
| derives p chain i n : knows tr chain -> knows tr (Derived p chain i n)
(** She has every key of every protocol with another name, whatever went into it. *)
| has_other_protocols p chain i n : p <> 0 -> knows tr (Derived p chain i n)
(** A nonce that is used twice gives away its keystream and its key for tags. *)
| exploits_reuse p chain i n :
    used_twice tr (Derived p chain i n) -> knows tr (Derived p chain i n)
(** Associated data is never relied on to be secret. *)
| seals k ad m : knows tr k -> knows tr m -> knows tr (Seal k ad m)
| opens k ad m : knows tr (Seal k ad m) -> knows tr k -> knows tr m.

(** * Honest sessions *)

Definition own_key (s : session) (k : kind) : key :=
  match k with E | E1 => Ephemeral s | S => Static (owner s) end.

(** The key or ciphertext that [r] has sent, or been given out as having. *)
Definition item_of (r : role) (i : item) (past : view) : option term :=
  option_map snd (find (fun e => carries r i (fst e)) past).

(** Decapsulation never fails. If [c] was not made for that key, the attacker chooses the result. *)
Definition decapsulates_to {cs : construction} (tr : trace) (public c secret : term) : Prop :=
  (exists n, c = Capsule public secret n)
  \/ (forall other n, c <> Capsule public other n) /\ knows tr secret.

(** The attacker chooses the prologue, the psks, the peer's pre-message (which may name
    the session's own party), and any payload that is not a fresh secret. Any number
    of parties, in either role, may hold the same psk. *)
Inductive may_use {cs : construction} (tr : trace) (s : session) (past : view)
  : op -> term -> Prop :=
| uses_prologue v : knows tr v -> may_use tr s past Prologue v
| uses_psk i n : may_use tr s past (MixPsk i) (Private (PreShared n))
| uses_dh own remote point :
    item_of (peer (plays s)) (PublicKey Dh remote) past = Some point ->
    may_use tr s past (dh_at (plays s) own remote) (dh (own_key s own) point)
| uses_own_secret k public :
    item_of (peer (plays s)) (PublicKey Kem k) past = Some public ->
    may_use tr s past (MixKem (plays s) k) (Shared (Ephemeral s) k public)
| uses_peer_secret k c secret :
    item_of (peer (plays s)) (Ciphertext k) past = Some c ->
    decapsulates_to tr (KemKey (own_key s k) k) c secret ->
    may_use tr s past (MixKem (peer (plays s)) k) secret
| sends_key a k p :
    may_use tr s past (Field (plays s) (Its (PublicKey a k)) p) (public_of a (own_key s k) k)
| sends_ciphertext k p public :
    item_of (peer (plays s)) (PublicKey Kem k) past = Some public ->
    may_use tr s past (Field (plays s) (Its (Ciphertext k)) p) (ciphertext (Ephemeral s) k public)
| sends_payload c p v :
    (forall i, c <> Its i) -> v = Secret s (length past) \/ knows tr v ->
    may_use tr s past (Field (plays s) c p) v
| accepts o v : receives s o -> knows tr (wire o past v) -> may_use tr s past o v.

Definition is_due (sc : script) (past : view) (o : op) : Prop :=
  match nth_error (handshake sc) (length past) with
  | Some next => o = next
  | None => exists r, may_send sc r = true /\ o = transport r
  end.

Inductive run {cs : construction} (sc : script) : trace -> Prop :=
| begins : run sc []
| reveals tr k : run sc tr -> run sc (Leak k :: tr)
| steps tr s o v :
    run sc tr -> is_due sc (view_of s tr) o -> may_use tr s (view_of s tr) o v ->
    run sc (Step s (view_of s tr) o v :: tr).
