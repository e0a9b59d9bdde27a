(** The results about the transport modes, for every pattern, in Disco and in standard Noise. Their
    terms are defined in Window.v, Channels.v and Claims.v, and in the definitions that those use. *)
From Mirrorball.Handshake Require Export LeakSets.
From Mirrorball.Transport Require Export Claims Names lemmas.Checker.
From Mirrorball.Transport Require Import lemmas.Soundness Attacks lemmas.Weakening.

Definition is_valid (ch : channel) : bool :=
  match its_cipher with Strobe => valid its_script | Noise => valid_in_noise its_script end.

Theorem accepted_goals_hold : forall ch g,
  is_valid ch = true -> check_in_mode g = true -> holds_in_mode g.
Proof. intros ch g. apply check_in_mode_sound. Qed.

Theorem fewer_leaks_are_harmless : forall (ch : channel) p o waits is_passive more fewer e turns,
  within fewer more = true ->
  holds_in_mode (ChannelGoal (Goal p o waits is_passive more) e turns) ->
  holds_in_mode (ChannelGoal (Goal p o waits is_passive fewer) e turns).
Proof. intros ch. apply fewer_leaks_sound. Qed.

Theorem the_window_accepts_a_nonce_once : forall n accepted, is_fresh n accepted = true -> ~ In n accepted.
Proof. exact fresh_is_new. Qed.

(** * Sanity *)

Theorem honest_parties_can_talk : forall ch a b, is_valid ch = true -> can_talk a b.
Proof. intros ch a b Valid. now apply valid_can_talk. Qed.

(** No goal that the checker accepts holds for want of a victim, or of a leak of its state. *)
Theorem accepted_goals_can_arise : forall ch g,
  is_valid ch = true -> check_in_mode g = true -> can_arise_in_mode g.
Proof. intros ch g. apply accepted_goal_can_arise_in_mode. Qed.

(** * What fails in every pattern. The attacker is strong enough for the executed attacks. *)

Definition always_fails (ch : channel) (wanted : property) (e : exposure) : Prop :=
  forall g r, may_send its_script r = true -> after_transport (about g) = false ->
    asks (about g) = wanted -> state_leaks g = e -> ~ holds_in_transport g r.

Theorem a_state_reveals_all_since_its_last_rekey : forall ch,
  is_valid ch = true -> always_fails ch Secrecy Afterwards.
Proof. intros ch Valid g r. now apply state_reveals_the_past. Qed.

Theorem a_rekey_does_not_heal_a_leak : forall ch,
  is_valid ch = true -> always_fails ch Secrecy Before_a_rekey.
Proof. intros ch Valid g r. now apply rekey_does_not_heal. Qed.

Theorem out_of_order_accepts_replays : forall ch e,
  is_valid ch = true -> its_mode = Out_of_order -> always_fails ch NoReplay e.
Proof. intros ch e Valid Mode g r May Unprompted Asks _. now apply out_of_order_replays. Qed.

(** What `mirrorball analyze --mode` has the kernel check: each goal marked [true] holds, and
    some run meets its premises. *)
Definition certified (ch : channel) (goals : list channel_goal) (marks : list bool) : Prop :=
  (forall a b, can_talk a b)
  /\ Forall2 (fun g mark => mark = true -> holds_in_mode g /\ can_arise_in_mode g) goals marks.

Theorem certify : forall ch goals marks,
  (is_valid ch, map (@check_in_mode ch) goals) = (true, marks) -> certified ch goals marks.
Proof.
  intros ch goals marks [Valid <-]%pair_equal_spec. split; auto using honest_parties_can_talk.
  induction goals; constructor; auto using accepted_goals_hold, accepted_goals_can_arise.
Qed.
