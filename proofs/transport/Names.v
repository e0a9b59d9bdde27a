(** The name of a goal in a mode: that in Mirrorball.Handshake, and then its further premises. *)
From Mirrorball.Handshake Require Export Names.
From Mirrorball.Transport Require Export Claims.

Definition name_in_mode {ch : channel} (g : channel_goal) : name :=
  joined [
    name_of its_script (about g);
    match state_leaks g with
    | After_a_rekey => ""
    | Afterwards => "_leak_without_rekey"
    | Before_a_rekey => "_leak_before_rekey"
    end;
    only_if (takes_turns g) "_taking_turns"
  ].
