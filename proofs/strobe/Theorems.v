(** Different sequences of operations never feed the state the same blocks. That is what lets
    the Disco proofs treat a state as the list of what it has absorbed. *)
From Mirrorball.Strobe Require Export Framing.
From Mirrorball.Strobe Require Import Injectivity.

Theorem strobe_framing_is_injective : forall rate a b,
  strobe_blocks rate a = strobe_blocks rate b -> a = b.
Proof. exact strobe_blocks_injective. Qed.

Theorem lite_framing_is_injective : forall a b, lite_blocks a = lite_blocks b -> a = b.
Proof. exact lite_blocks_injective. Qed.
