(** The decision procedure. It need not be trusted: Theorems.v shows that it is sound. *)
From Mirrorball.Handshake Require Export Checker.
From Mirrorball.Transport Require Export Claims.

Definition check_in_mode {ch : channel} (g : channel_goal) : bool :=
  let leaks_late := match state_leaks g with After_a_rekey => true | _ => false end in
  let parts_directions := negb is_half_duplex || frames_direction || takes_turns g in
  let asks_too_much :=
    match asks (about g), its_mode with NoReplay, Out_of_order => true | _, _ => false end in
  check its_script (about g)
  && implb (is_transport (field (about g))) (leaks_late && parts_directions && negb asks_too_much).
