(** What it means for a goal to hold. *)
From Mirrorball.Handshake Require Export Semantics.

(** When a key may leak, measured from the victim's step: its sending of a secret, or its
    accepting of a message. [Early] means at any time. *)
Inductive when := Never | Late | Early.

(** The keys of the victim's session, and the breaks. Every other key may leak at any time. *)
Record leaks := Leaks {
  own_static : when; own_ephemeral : when;
  peer_static : when; peer_ephemeral : when;
  psks : list when; (** in the order in which they are mixed in *)
  dh_break : when; kem_break : when
}.

Definition break (l : leaks) (p : primitive) : when :=
  match p with Dh => dh_break l | Kem => kem_break l end.

Definition psk (l : leaks) (index : nat) : when := nth index (psks l) Early.

Inductive property := Secrecy | Authentication | NoReplay | NoReflection.

(** The role that a property protects, for a field from [sender]. *)
Definition victim_role (p : property) (sender : role) : role :=
  match p with Secrecy => sender | _ => peer sender end.

Record goal := Goal {
  asks : property;
  field : op;
  (** Whether the goal covers only a victim that has received a transport message. *)
  after_transport : bool;
  passive : bool;
  permits : leaks
}.

Section Meaning.
  Context {cs : construction}.
  (** The trace is [after ++ Step s past o v :: before], and [s] is the victim. *)
  Variables (after before : trace) (s : session) (past : view) (o : op) (v : term).
  Let tr := after ++ Step s past o v :: before.
  Let remote (i : item) := item_of (peer (plays s)) i past.

  Definition guarded (w : when) (k : key) : Prop :=
    match w with
    | Never => ~ In (Leak k) tr
    | Late => ~ In (Leak k) before
    | Early => True
    end.

  (** [t] is that item as the holder of [k] makes it. A ciphertext is for the victim's own key. *)
  Definition stems_from (k : key) (i : item) (t : term) : Prop :=
    match i with
    | PublicKey Dh _ => encodes t k
    | PublicKey Kem _ => exists which, t = KemKey k which
    | Ciphertext own => exists which, t = ciphertext k which (KemKey (own_key s own) own)
    end.

  (** The scenario. If the victim has a static key for its peer, it is an honest party's in
      some encoding; if it has none, its peer is anyone. A passive attacker passes on honest
      ephemerals and ciphertexts; an active one may forge them. *)
  Record scenario (g : goal) : Prop := {
    guards_own_static : guarded (own_static (permits g)) (Static (owner s));
    guards_own_ephemeral : guarded (own_ephemeral (permits g)) (Ephemeral s);
    guards_peer_static : forall p t, remote (PublicKey p S) = Some t ->
      exists a, stems_from (Static a) (PublicKey p S) t
        /\ guarded (peer_static (permits g)) (Static a);
    guards_peer_ephemeral : forall i t s', is_ephemeral i = true -> remote i = Some t ->
      stems_from (Ephemeral s') i t -> guarded (peer_ephemeral (permits g)) (Ephemeral s');
    guards_psks : forall i n, In (MixPsk i, Private (PreShared n)) past ->
      guarded (psk (permits g) i) (PreShared n);
    guards_primitives : forall p, guarded (break (permits g) p) (Trapdoor p);
    is_passive : passive g = true -> forall i t, is_ephemeral i = true -> remote i = Some t ->
      exists s', stems_from (Ephemeral s') i t
        /\ (passive_keeps_roles = true -> plays s' = peer (plays s));
    has_had_transport : after_transport g = true ->
      In (transport (peer (plays s))) (map fst past)
  }.

  (** The attacker has every public key and ciphertext, so one is hidden if the key sealing it is. *)
  Definition confidential : Prop :=
    match o with
    | Field _ (Its _) _ => is_encrypted o = true /\ ~ knows tr (key_for o past)
    | _ => v = Secret s (length past) -> ~ knows tr v
    end.

  (** [s'] has already taken this very step, with the same prologue, keys (byte for byte),
      ciphertexts, secrets and payloads, whether or not the dialect absorbs them. *)
  Definition took_same_step (s' : session) : Prop :=
    exists past', In (Step s' past' o v) before /\ history o past' = history o past.

  Definition sent_by (s' : session) : Prop :=
    plays s' = peer (plays s) /\ took_same_step s'
    /\ forall p t, remote (PublicKey p S) = Some t -> t = public_of p (Static (owner s')) S.

  Definition names_own_party : Prop :=
    exists r p, item_of r (PublicKey p S) past = Some (public_of p (Static (owner s)) S).

  Definition satisfied (p : property) : Prop :=
    match p with
    | Secrecy => sends s o -> confidential
    | Authentication => receives s o -> exists s', sent_by s'
    | NoReplay => receives s o ->
        (exists s', sent_by s') /\ forall s', plays s' = plays s -> ~ took_same_step s'
    | NoReflection => receives s o ->
        exists s', sent_by s' /\ (owner s' = owner s -> names_own_party)
    end.

  (** The step is one of those that [satisfied] asks something of. *)
  Definition is_at_stake (p : property) : Prop :=
    match p, o with
    | Secrecy, Field _ (Its _) _ => sends s o
    | Secrecy, _ => sends s o /\ v = Secret s (length past)
    | _, _ => receives s o
    end.
End Meaning.

Definition holds {cs : construction} (sc : script) (g : goal) : Prop :=
  forall after before s past v,
    run sc (after ++ Step s past (field g) v :: before) ->
    scenario after before s past (field g) v g ->
    satisfied after before s past (field g) v (asks g).

(** Each break that [l] permits does happen: an early one before the victim's step. *)
Definition has_breaks (l : leaks) (after before : trace) : Prop :=
  forall p, match break l p with
            | Never => True
            | Late => In (Leak (Trapdoor p)) after
            | Early => In (Leak (Trapdoor p)) before
            end.

(** Some run meets all of the goal's premises, so the goal does not hold for want of one. *)
Definition can_arise {cs : construction} (sc : script) (g : goal) : Prop :=
  exists after before s past v,
    run sc (after ++ Step s past (field g) v :: before)
    /\ scenario after before s past (field g) v g
    /\ is_at_stake s past (field g) v (asks g)
    /\ has_breaks (permits g) after before.

(** Any two parties can finish the handshake with the same view, with no leak, and then
    exchange any sequence of transport messages. *)
Definition honest_runs_complete {cs : construction} (sc : script) : Prop :=
  forall a b senders, Forall (fun r => may_send sc r = true) senders ->
    exists tr, run sc tr /\ (forall k, ~ In (Leak k) tr)
      /\ view_of (Session a Initiator 0) tr = view_of (Session b Responder 0) tr
      /\ rev (map fst (view_of (Session a Initiator 0) tr)) = handshake sc ++ map transport senders.
