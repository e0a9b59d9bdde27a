(** Every run of a pattern whose transport is in one of the four modes, with rekeying.

    The handshakes are those of Mirrorball.Handshake, with its attacker. A session that has finished
    one then sends, receives and rekeys without limit, and its channel's state may leak at any time.

    Transport's keys and payloads are not terms of the handshake. So no message of one phase opens
    in the other, and bytes that the attacker carries between them count as public ones. *)
From Mirrorball.Disco Require Export Duplex.
From Mirrorball.Noise Require Export Symmetric.
From Mirrorball.Transport Require Export Window.

Inductive mode := Ordered | Half_duplex | Out_of_order | Datagram.
Inductive cipher := Strobe | Noise.

Class channel := Channel { its_script : script; its_cipher : cipher; its_mode : mode }.

Inductive payload :=
| Known (n : nat)
| Fresh (s : session) (position : nat). (** one that nobody can guess *)

(** A lane is one cipher state, named after the role that sends with it. *)
Inductive action :=
| Message (sender : role) (nonce : nat) (p : payload) (** sent or accepted *)
| Rekey (lane : role)
| Exposure. (** the attacker gets the session's state, in both lanes *)

(** What a session has done in transport, newest first. *)
Definition log := list action.

(** [h] is the view with which the session ended its handshake. *)
Inductive happening :=
| Handshake (e : event)
| Does (s : session) (h : view) (past : log) (a : action).

(** Newest first. *)
Definition timeline := list happening.

Fixpoint handshakes (tl : timeline) : trace :=
  match tl with
  | [] => []
  | Handshake e :: earlier => e :: handshakes earlier
  | Does _ _ _ _ :: earlier => handshakes earlier
  end.

Fixpoint log_of (s : session) (tl : timeline) : log :=
  match tl with
  | [] => []
  | Does s' _ past a :: earlier => if session_eq_dec s s' then a :: past else log_of s earlier
  | Handshake _ :: earlier => log_of s earlier
  end.

(** A lane's state: what the handshake left, and the actions that have changed it since. *)
Record lane_state := State { its_seed : term; its_lane : role; changes : log }.

Record message_key := MessageKey { its_state : lane_state; its_nonce : nat; direction : role }.

Definition is_rekey (a : action) : bool := match a with Rekey _ => true | _ => false end.

Definition rekeys (st : lane_state) : nat := length (filter is_rekey (changes st)).

Section Channel.
  Context {ch : channel}.

  (** * The handshake *)

  #[export] Instance its_construction : construction :=
    match its_cipher with Strobe => strobe | Noise => noise its_script end.

  Definition handshake_only : script := Script (handshake its_script) (fun _ => false).

  Definition is_finished (h : view) : Prop := map fst h = rev (handshake its_script).

  (** Strobe's state, or Noise's chaining key. *)
  Definition seed (h : view) : term :=
    match its_cipher with
    | Strobe => state Prologue h
    | Noise => chaining_key (existsb is_psk (handshake its_script)) h
    end.

  (** * Keys *)

  Definition is_half_duplex : bool := match its_mode with Half_duplex => true | _ => false end.

  Definition has_nonces : bool :=
    match its_mode with Out_of_order | Datagram => true | Ordered | Half_duplex => false end.

  Definition lane (sender : role) : role := if is_half_duplex then Initiator else sender.

  (** Strobe absorbs each message, unless a nonce gives the message a copy of the state. *)
  Definition absorbs_messages : bool := if its_cipher then negb has_nonces else false.

  (** Strobe frames a message with its direction, counted from the first field that it sent or
      received. Noise's key says nothing of the kind. *)
  Definition frames_direction : bool :=
    let is_framed o := match o with Field _ (Payload _) _ => is_absorbed o | _ => false end in
    absorbs_messages && existsb is_framed (handshake its_script).

  Definition is_message (r : role) (a : action) : bool :=
    match a with Message sender _ _ => same_role (lane sender) (lane r) | _ => false end.

  Definition changes_state (r : role) (a : action) : bool :=
    match a with Rekey l => same_role l (lane r) | _ => absorbs_messages && is_message r a end.

  (** The state for what [r] sends. *)
  Definition state_after (h : view) (past : log) (r : role) : lane_state :=
    State (seed h) (lane r) (filter (changes_state r) past).

  Definition key_after (h : view) (past : log) (r : role) (n : nat) : message_key :=
    MessageKey (state_after h past r) n (if frames_direction then r else Initiator).

  (** * The attacker *)

  (** She runs a state forwards through anything, and backwards through all but a rekey. That gives
      her every payload that went into it, by way of the key that sealed the payload. *)
  Inductive has_state (tl : timeline) : lane_state -> Prop :=
  | has_seed t l : knows (handshakes tl) t -> has_state tl (State t l [])
  | has_exposed s h past r : In (Does s h past Exposure) tl -> has_state tl (state_after h past r)
  | runs_forwards t l a c : has_state tl (State t l c) -> has_state tl (State t l (a :: c))
  | runs_backwards t l a c :
      is_rekey a = false -> has_state tl (State t l (a :: c)) -> has_state tl (State t l c).

  (** [s] has sent [p] under [k], after doing [past]. *)
  Definition sealed (tl : timeline) (s : session) (past : log) (k : message_key) (p : payload) :=
    exists h n, In (Does s h past (Message (plays s) n p)) tl /\ key_after h past (plays s) n = k.

  (** A key that seals twice gives away its keystream, and in Noise its key for tags. *)
  Definition has_key (tl : timeline) (k : message_key) : Prop :=
    has_state tl (its_state k)
    \/ exists s past p s' past' p',
         sealed tl s past k p /\ sealed tl s' past' k p' /\ (s, past) <> (s', past').

  Inductive has_payload (tl : timeline) : payload -> Prop :=
  | has_known n : has_payload tl (Known n)
  | decrypts s past k p : sealed tl s past k p -> has_key tl k -> has_payload tl p.

  (** She passes on any message that was ever sent, or makes her own. *)
  Definition can_deliver (tl : timeline) (k : message_key) (p : payload) : Prop :=
    (exists s past, sealed tl s past k p) \/ has_key tl k /\ has_payload tl p.

  (** * Honest sessions *)

  Definition nonce_of (a : action) : nat := match a with Message _ n _ => n | _ => 0 end.

  (** Those in the lane of what [r] sends. *)
  Definition messages_in (r : role) (past : log) : log := filter (is_message r) past.
  Definition nonces (r : role) (past : log) : list nat := map nonce_of (messages_in r past).

  (** Where the mode has no nonces, a message's nonce is its place in its lane. *)
  Definition takes_nonce (is_sending : bool) (earlier : list nat) (n : nat) : Prop :=
    match its_mode, is_sending with
    | (Ordered | Half_duplex), _ => n = next_nonce earlier
    | (Out_of_order | Datagram), true => next_nonce earlier <= n
    | Out_of_order, false => True
    | Datagram, false => is_fresh n earlier = true
    end.

  (** In half-duplex Disco has no Split, so until a rekey the state still holds the handshake's
      secrets. Its exposure then counts as a leak of the keys that went into it. *)
  Definition holds_the_handshake (h : view) (past : log) : Prop :=
    is_half_duplex && absorbs_messages = true /\ rekeys (state_after h past Initiator) = 0.

  (** The attacker chooses when each party sends and rekeys, and the two need not agree. *)
  Inductive may_do (tl : timeline) (s : session) (h : view) (past : log) : action -> Prop :=
  | sends_message n p :
      may_send its_script (plays s) = true -> takes_nonce true (nonces (plays s) past) n ->
      p = Fresh s (length past) \/ has_payload tl p ->
      may_do tl s h past (Message (plays s) n p)
  | accepts_message r n p :
      r = peer (plays s) -> may_send its_script r = true -> takes_nonce false (nonces r past) n ->
      can_deliver tl (key_after h past r n) p ->
      may_do tl s h past (Message r n p)
  | rekeys_lane r : may_do tl s h past (Rekey (lane r))
  | is_exposed :
      (holds_the_handshake h past -> knows (handshakes tl) (seed h)) -> may_do tl s h past Exposure.

  Inductive channel_run : timeline -> Prop :=
  | starts : channel_run []
  | shakes tl e :
      channel_run tl -> run handshake_only (e :: handshakes tl) -> channel_run (Handshake e :: tl)
  | acts tl s a :
      let h := view_of s (handshakes tl) in
      channel_run tl -> is_finished h -> may_do tl s h (log_of s tl) a ->
      channel_run (Does s h (log_of s tl) a :: tl).
End Channel.
