(** What it means for a goal to hold in a mode. *)
From Mirrorball.Transport Require Export Channels.

(** When a state that has the victim's seed may leak: its own, or its peer's. That of any other
    channel may leak at any time. *)
Inductive exposure :=
| After_a_rekey (** once it has been rekeyed beyond the victim's message *)
| Afterwards (** once it has sent or accepted that message *)
| Before_a_rekey. (** while it has been rekeyed less often than the victim's has *)

Record channel_goal := ChannelGoal {
  about : goal;
  state_leaks : exposure;
  (** Whether the application sees to it that the two parties never send at once. *)
  takes_turns : bool
}.

Section Meaning.
  Context {ch : channel}.
  (** The timeline is [after ++ Does s h past (Message r n p) :: before], and [s] is the victim. *)
  Variables (after before : timeline) (s : session) (h : view) (past : log).
  Variables (r : role) (n : nat) (p : payload).
  Let tl := after ++ Does s h past (Message r n p) :: before.

  Definition may_expose (e : exposure) (h' : view) (past' : log) : Prop :=
    match e with
    | After_a_rekey => rekeys (state_after h past r) < rekeys (state_after h' past' r)
    | Afterwards => In (Message r n p) past'
    | Before_a_rekey => rekeys (state_after h' past' r) < rekeys (state_after h past r)
    end.

  Definition of_handshake (g : goal) : goal := Goal (asks g) (field g) false (passive g) (permits g).

  Record channel_scenario (g : channel_goal) : Prop := {
    (** The peer, and the leaks of the handshake's keys, are as Mirrorball.Handshake has them. *)
    guards_keys :
      scenario (handshakes after) (handshakes before) s h (transport r) (Public 0)
        (of_handshake (about g));
    guards_states : forall s' h' past',
      In (Does s' h' past' Exposure) tl -> seed h' = seed h -> may_expose (state_leaks g) h' past';
    has_had_message : after_transport (about g) = true ->
      exists n' p', In (Message (peer (plays s)) n' p') past;
    agrees_on_turns : takes_turns g = true -> forall s1 h1 past1 r1 p1 s2 h2 past2 r2 p2 place,
      In (Does s1 h1 past1 (Message r1 place p1)) tl -> seed h1 = seed h ->
      In (Does s2 h2 past2 (Message r2 place p2)) tl -> seed h2 = seed h ->
      lane r1 = lane r2 -> r1 = r2
  }.

  (** [s'] has already sent it, with this nonce and after the very same handshake. In a mode without
      nonces, the two also agree on every earlier message in that lane. *)
  Definition comes_from (s' : session) : Prop :=
    plays s' = peer (plays s)
    /\ (exists past', In (Does s' h past' (Message r n p)) before
          /\ (has_nonces = false -> messages_in r past' = messages_in r past))
    /\ forall a t, item_of r (PublicKey a S) h = Some t -> t = public_of a (Static (owner s')) S.

  (** By any session, the victim among them. *)
  Definition was_accepted : Prop :=
    exists s' past', plays s' = plays s /\ In (Does s' h past' (Message r n p)) before.

  Definition is_met (wanted : property) : Prop :=
    match wanted with
    | Secrecy => r = plays s -> p = Fresh s (length past) -> ~ has_payload tl p
    | Authentication => r = peer (plays s) -> exists s', comes_from s'
    | NoReplay => r = peer (plays s) -> (exists s', comes_from s') /\ ~ was_accepted
    | NoReflection => r = peer (plays s) ->
        exists s', comes_from s' /\ (owner s' = owner s -> names_own_party s h)
    end.
End Meaning.

Section Holding.
  Context {ch : channel}.

  Definition holds_in_transport (g : channel_goal) (r : role) : Prop :=
    forall after before s h past n p,
      channel_run (after ++ Does s h past (Message r n p) :: before) ->
      channel_scenario after before s h past r n p g ->
      is_met after before s h past r n p (asks (about g)).

  (** A goal about a field of the handshake means what it does in Mirrorball.Handshake. *)
  Definition holds_in_handshake (g : goal) : Prop :=
    forall tl after before s past v,
      channel_run tl -> handshakes tl = after ++ Step s past (field g) v :: before ->
      scenario after before s past (field g) v g ->
      satisfied after before s past (field g) v (asks g).

  Definition holds_in_mode (g : channel_goal) : Prop :=
    match field (about g) with
    | Field r Transport _ => holds_in_transport g r
    | _ => holds_in_handshake (about g)
    end.

  (** Some run meets the goal's scenario with the victim in that role, and in it the victim's own
      state leaks and the permitted breaks happen. *)
  Definition has_a_victim (g : channel_goal) (r victim : role) : Prop :=
    exists after before s h past n p past',
      let tl := after ++ Does s h past (Message r n p) :: before in
      channel_run tl /\ channel_scenario after before s h past r n p g /\ plays s = victim
      /\ In (Does s h past' Exposure) tl /\ (victim = r -> p = Fresh s (length past))
      /\ has_breaks (permits (about g)) (handshakes after) (handshakes before).

  (** Some run meets all of the goal's premises. *)
  Definition can_arise_in_mode (g : channel_goal) : Prop :=
    let plain := about g in
    match field plain with
    | Field r Transport _ => has_a_victim g r (victim_role (asks plain) r)
    | o => exists tl after before s past v,
        channel_run tl /\ handshakes tl = after ++ Step s past o v :: before
        /\ scenario after before s past o v plain /\ is_at_stake s past o v (asks plain)
        /\ has_breaks (permits plain) after before
    end.

  (** * Honest runs *)

  Variables a b : nat.
  Definition party (r : role) : session := Session (if r then a else b) r 0.

  (** Any messages, each with the next nonce; any rekeys; and once there has been one, any leak. *)
  Fixpoint is_orderly (wanted : log) : Prop :=
    match wanted with
    | [] => True
    | Message r n p :: past =>
        may_send its_script r = true /\ n = next_nonce (nonces r past)
        /\ p = Fresh (party r) (length past) /\ is_orderly past
    | Rekey l :: past => l = lane l /\ is_orderly past
    | Exposure :: past => In (Rekey Initiator) past /\ is_orderly past
    end.

  (** Both parties do each action, a message's sender first. *)
  Fixpoint in_step_after (start : timeline) (h : view) (wanted : log) : timeline :=
    match wanted with
    | [] => start
    | act :: past =>
        let first := match act with Message r _ _ => r | _ => Initiator end in
        Does (party (peer first)) h past act :: Does (party first) h past act
        :: in_step_after start h past
    end.

  (** The two can finish a handshake with no leak, and then go through any orderly log. *)
  Definition can_talk : Prop :=
    exists tr h, (forall k, ~ In (Leak k) tr) /\ (forall r, view_of (party r) tr = h)
      /\ is_finished h
      /\ forall wanted, is_orderly wanted -> channel_run (in_step_after (map Handshake tr) h wanted).
End Holding.
