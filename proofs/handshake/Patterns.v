(** Noise patterns, their dialects, and the script of operations that they give. *)
From Mirrorball.Handshake Require Export Terms.

Inductive kind := E | S.
Inductive token := Key (k : kind) | DH (initiator_key responder_key : kind) | Psk.

Record pattern := Pattern {
  known_beforehand : list (role * kind); (** the keys of the pre-messages, in order *)
  messages : list (list token) (** in turn, from the initiator *)
}.

(** A dialect's other choices (the permutation, the labels, the ratchet's length, absorbing
    [e] a second time) do not change what a state depends on. *)
Inductive keying := Never_keys | Always_keys | Keys_before_last_psk.
Record dialect := Dialect { absorbs_cleartext : bool; in_psk_patterns_e : keying; psk_keys : bool }.

Inductive protection := Unabsorbed | Absorbed | Encrypted.
Inductive content := Its (k : kind) | Payload (message : nat) | Transport.

Inductive op :=
| Prologue
| Field (sender : role) (c : content) (p : protection)
| MixDH (initiator_key responder_key : kind)
| MixPsk (index : nat).

Definition transport (sender : role) : op := Field sender Transport Encrypted.

(** A token, or [None] for the payload, with its message's sender and number. *)
Definition slot : Set := role * nat * option token.

Fixpoint slots (sender : role) (number : nat) (ms : list (list token)) : list slot :=
  match ms with
  | [] => []
  | m :: rest =>
      map (fun t => (sender, number, Some t)) m
      ++ (sender, number, None) :: slots (peer sender) (1 + number) rest
  end.

Definition has_psk : list slot -> bool :=
  existsb (fun s => match s with (_, _, Some Psk) => true | _ => false end).

(** Section 5 of Disco, and of Noise. A DH result keys the state; an ephemeral does as [e_keys]
    says, and a psk as [psk_keys] says. [psks] counts those that have been mixed in. *)
Fixpoint compile (clear : protection) (e_keys : list slot -> bool) (psk_keys keyed : bool)
    (psks : nat) (todo : list slot) : list op :=
  match todo with
  | [] => []
  | (sender, number, t) :: rest =>
      let p := if keyed then Encrypted else clear in
      let continue keyed psks := compile clear e_keys psk_keys keyed psks rest in
      match t with
      | Some (Key E) => Field sender (Its E) Absorbed :: continue (keyed || e_keys rest) psks
      | Some (Key S) => Field sender (Its S) p :: continue keyed psks
      | Some (DH i r) => MixDH i r :: continue true psks
      | Some Psk => MixPsk psks :: continue (keyed || psk_keys) (1 + psks)
      | None => Field sender (Payload number) p :: continue keyed psks
      end
  end.

Record script := Script {
  handshake : list op;
  may_send : role -> bool (** transport messages *)
}.

Definition script_of (d : dialect) (p : pattern) : script :=
  let todo := slots Initiator 1 (messages p) in
  let e_keys rest :=
    match in_psk_patterns_e d with
    | Never_keys => false
    | Always_keys => has_psk todo
    | Keys_before_last_psk => has_psk rest
    end in
  let clear := if absorbs_cleartext d then Absorbed else Unabsorbed in
  let has_e := existsb (fun k => match k with (_, E) => true | _ => false end) in
  let has_spoken := existsb (fun k => match k with (Responder, E) => true | _ => false end) in
  Script
    (Prologue
     :: map (fun k => Field (fst k) (Its (snd k)) Absorbed) (known_beforehand p)
     ++ compile clear e_keys (psk_keys d) (has_e (known_beforehand p) && e_keys todo) 0 todo)
    (fun r => if r then true else (1 <? length (messages p)) || has_spoken (known_beforehand p)).

(** * Validity: Noise sections 7.3 and 9.3 *)

Definition same_role (a b : role) : bool :=
  match a, b with Initiator, Initiator | Responder, Responder => true | _, _ => false end.

Definition same_kind (a b : kind) : bool :=
  match a, b with E, E | S, S => true | _, _ => false end.

Definition carries (r : role) (k : kind) (o : op) : bool :=
  match o with Field r' (Its k') _ => same_role r r' && same_kind k k' | _ => false end.

(** The DH of [r]'s key [own] with its peer's key [remote]. *)
Definition dh_at (r : role) (own remote : kind) : op :=
  if r then MixDH own remote else MixDH remote own.

Definition mixes (r : role) (own remote : kind) (o : op) : bool :=
  match o, dh_at r own remote with
  | MixDH a b, MixDH a' b' => same_kind a a' && same_kind b b'
  | _, _ => false
  end.

Definition is_psk (o : op) : bool := match o with MixPsk _ => true | _ => false end.

Definition may_encrypt (r : role) (before : list op) : bool :=
  let done test := existsb test before in
  implb (done (mixes r S E)) (done (mixes r E E)) (* 7.3, rule 4 *)
  && implb (done (mixes r S S)) (done (mixes r E S))
  && implb (done is_psk) (done (carries r E)). (* 9.3 *)

Definition may_follow (before : list op) (o : op) : bool :=
  let done test := existsb test before in
  match o with
  | MixDH i r =>
      done (carries Initiator i) && done (carries Responder r) (* rule 1 *)
      && negb (done (mixes Initiator i r)) (* rule 3 *)
  | Field r (Its E) p =>
      negb (done (carries r E)) (* rule 2 *) && match p with Absorbed => true | _ => false end
  | Field r (Its S) _ => negb (done (carries r S)) && may_encrypt r before
  | Field r (Payload _) _ => may_encrypt r before
  | Field _ Transport _ => false
  | Prologue | MixPsk _ => true
  end.

(** Here, as in a session's view, the newest operation comes first. *)
Fixpoint well_formed (ops : list op) : bool :=
  match ops with [] => true | o :: before => may_follow before o && well_formed before end.

Definition valid (sc : script) : bool :=
  let ops := rev (handshake sc) in
  well_formed ops
  && forallb (fun r => implb (may_send sc r) (may_encrypt r ops)) [Initiator; Responder].
