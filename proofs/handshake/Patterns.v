(** Noise patterns, their dialects, and the script of operations that they give. *)
From Mirrorball.Handshake Require Export Terms.

(** [Encapsulate] to the peer's [E], [S] or [E1] is the token ekem, skem or ekem1. *)
Inductive token :=
  Key (k : kind) | DH (initiator_key responder_key : kind) | Encapsulate (k : kind) | Psk.

Definition same_role (a b : role) : bool :=
  match a, b with Initiator, Initiator | Responder, Responder => true | _, _ => false end.

Definition same_kind (a b : kind) : bool :=
  match a, b with E, E | S, S | E1, E1 => true | _, _ => false end.

Record pattern := Pattern {
  known_beforehand : list (role * kind); (** the keys of the pre-messages, in order *)
  messages : list (list token) (** in turn, from the initiator *)
}.

(** A dialect's other choices (the permutation, the labels, the ratchet's length, absorbing
    [e] a second time) do not change what a state depends on. *)
Inductive keying := Never_keys | Always_keys | Keys_before_last_psk.
Record dialect := Dialect { absorbs_cleartext : bool; in_psk_patterns_e : keying; psk_keys : bool }.

Inductive protection := Unabsorbed | Absorbed | Encrypted.
Inductive item := PublicKey (p : primitive) (k : kind) | Ciphertext (peer_key : kind).
Inductive content := Its (i : item) | Payload (message : nat) | Transport.

Inductive op :=
| Prologue
| Field (sender : role) (c : content) (p : protection)
| MixDH (initiator_key responder_key : kind)
| MixKem (sender : role) (peer_key : kind)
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

Definition has_token (test : role -> token -> bool) : list slot -> bool :=
  existsb (fun s => match s with (sender, _, Some t) => test sender t | _ => false end).

Definition has_psk := has_token (fun _ t => match t with Psk => true | _ => false end).

(** A key is a KEM's if the peer encapsulates to it. All are, in a pattern with ekem or skem
    and no DH. *)
Definition primitive_in (all : list slot) (r : role) (k : kind) : primitive :=
  let to_it sender t :=
    match t with Encapsulate k' => same_role sender (peer r) && same_kind k k' | _ => false end in
  let is_kem _ t := match t with Encapsulate (E | S) => true | _ => false end in
  let is_dh _ t := match t with DH _ _ => true | _ => false end in
  if same_kind k E1 || has_token to_it all || has_token is_kem all && negb (has_token is_dh all)
  then Kem else Dh.

(** Section 5 of Disco, and of Noise. A DH result or a KEM's secret keys the state; an ephemeral does
    as [e_keys] says, and a psk as [psk_keys] says. [psks] counts those that have been mixed in. *)
Fixpoint compile (primitive_of : role -> kind -> primitive) (clear : protection)
    (e_keys : list slot -> bool) (psk_keys keyed : bool) (psks : nat) (todo : list slot) : list op :=
  match todo with
  | [] => []
  | (sender, number, t) :: rest =>
      let p := if keyed then Encrypted else clear in
      let its k := Its (PublicKey (primitive_of sender k) k) in
      let continue keyed psks := compile primitive_of clear e_keys psk_keys keyed psks rest in
      match t with
      | Some (Key E) => Field sender (its E) Absorbed :: continue (keyed || e_keys rest) psks
      | Some (Key k) => Field sender (its k) p :: continue keyed psks
      | Some (DH i r) => MixDH i r :: continue true psks
      | Some (Encapsulate k) =>
          Field sender (Its (Ciphertext k)) (if same_kind k E then Absorbed else p)
          :: MixKem sender k :: continue true psks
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
  (* K2: a pre-message's ephemeral is for DH. *)
  let is_given_e r := existsb (fun k => match k with (r', E) => same_role r r' | _ => false end) in
  let primitive_of r k :=
    if same_kind k E && is_given_e r (known_beforehand p) then Dh else primitive_in todo r k in
  let given '(r, k) :=
    Field r (Its (PublicKey (if same_kind k S then primitive_of r S else Dh) k)) Absorbed in
  let keyed := has_e (known_beforehand p) && e_keys todo in
  Script
    (Prologue :: map given (known_beforehand p)
     ++ compile primitive_of clear e_keys (psk_keys d) keyed 0 todo)
    (fun r => if r then true else (1 <? length (messages p)) || has_spoken (known_beforehand p)).

(** * Tests on operations *)

Definition same_item (a b : item) : bool :=
  match a, b with
  | PublicKey Dh k, PublicKey Dh k' | PublicKey Kem k, PublicKey Kem k'
  | Ciphertext k, Ciphertext k' => same_kind k k'
  | _, _ => false
  end.

Definition carries (r : role) (i : item) (o : op) : bool :=
  match o with Field r' (Its i') _ => same_role r r' && same_item i i' | _ => false end.

(** Whether it comes of its sender's randomness, as all but a static key do. *)
Definition is_ephemeral (i : item) : bool := match i with PublicKey _ S => false | _ => true end.

Definition carries_ephemeral (r : role) (o : op) : bool :=
  match o with Field r' (Its i) _ => same_role r r' && is_ephemeral i | _ => false end.

Definition carries_key (r : role) (k : kind) (o : op) : bool :=
  match o with Field r' (Its (PublicKey _ k')) _ => same_role r r' && same_kind k k' | _ => false end.

(** The DH of [r]'s key [own] with its peer's key [remote]. *)
Definition dh_at (r : role) (own remote : kind) : op :=
  if r then MixDH own remote else MixDH remote own.

Definition mixes (r : role) (own remote : kind) (o : op) : bool :=
  match o, dh_at r own remote with
  | MixDH a b, MixDH a' b' => same_kind a a' && same_kind b b'
  | _, _ => false
  end.

Definition encapsulates (r : role) (o : op) : bool :=
  match o with MixKem sender _ => same_role r sender | _ => false end.

Definition decapsulates (r : role) (own : kind) (o : op) : bool :=
  match o with MixKem sender k => same_role (peer r) sender && same_kind own k | _ => false end.

Definition is_psk (o : op) : bool := match o with MixPsk _ => true | _ => false end.
