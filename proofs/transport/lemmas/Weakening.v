(** A goal that holds in a mode still does with fewer leaks. *)
From Mirrorball.Handshake Require Export lemmas.Weakening.
From Mirrorball.Transport Require Export Claims.

Lemma fewer_leaks_sound {ch : channel} p o waits is_passive more fewer e turns :
  within fewer more = true ->
  holds_in_mode (ChannelGoal (Goal p o waits is_passive more) e turns) ->
  holds_in_mode (ChannelGoal (Goal p o waits is_passive fewer) e turns).
Proof.
  intros Within.
  assert (holds_in_handshake (Goal p o waits is_passive more) ->
          holds_in_handshake (Goal p o waits is_passive fewer)) as Handshake.
  { intros Holds tl after before s past v Run Is Scenario. apply (Holds tl); auto.
    revert Scenario. now apply scenario_weakens. }
  unfold holds_in_mode. cbn [about field]. destruct o as [|r [] how| | |]; auto.
  intros Holds after before s h past n payload Run [Keys ? ? ?]. apply Holds; auto.
  split; auto. revert Keys. now apply scenario_weakens.
Qed.
