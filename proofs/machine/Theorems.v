(* What `mirrorball verify` relies on. Contract.v says what [keeps] means. *)
From Mirrorball.Machine Require Import Machine Contract.
From Mirrorball.Machine.lemmas Require Export Context Checker.
From Mirrorball.Machine.lemmas Require Soundness Sanity.

(* If the checker accepts some contracts, the code keeps them. It may use contracts that are kept
   already, in place of the code of a routine that is called. *)
Theorem checker_sound : forall cpu image library contracts,
  Forall (keeps cpu image) library ->
  check_all cpu image library contracts = Holds ->
  Forall (keeps cpu image) contracts.
Proof. exact Soundness.check_all_sound. Qed.

(* The form in which each routine's theorem is stated. A routine is tried only if the verdicts on
   those that it calls are [Holds], and its contracts are established only if its own is. *)
Definition holds (v : verdict) : bool := match v with Holds => true | Refused _ _ => false end.
Definition decide cpu image (callees : list verdict) (library contracts : list contract) : verdict :=
  if negb (forallb holds callees) then Refused CalleeUnproved 0
  else if negb (forallb (Sanity.has_witness cpu) contracts) then Refused Impossible 0
  else check_all cpu image library contracts.
Definition established (v : verdict) (contracts : list contract) := if holds v then contracts else [].

Theorem established_are_kept : forall cpu image callees library contracts decided v,
  Forall (keeps cpu image) library ->
  decided = decide cpu image callees library contracts -> decided = v ->
  Forall (keeps cpu image) (established v contracts).
Proof.
  unfold decide. intros cpu image callees library contracts ? [|] L -> H; [|constructor].
  destruct (forallb holds callees), (forallb _ contracts); try discriminate.
  exact (checker_sound _ _ _ _ L H).
Qed.

Theorem established_can_be_called : forall cpu image callees library contracts,
  decide cpu image callees library contracts = Holds -> Forall (can_be_called cpu) contracts.
Proof.
  unfold decide. intros cpu image callees library contracts H.
  destruct (forallb holds callees), (forallb _ contracts) eqn:W; try discriminate.
  rewrite forallb_forall in W. apply Forall_forall. auto using Sanity.has_witness_sound.
Qed.

Lemma both_kept cpu image a b :
  Forall (keeps cpu image) a -> Forall (keeps cpu image) b -> Forall (keeps cpu image) (a ++ b).
Proof. intros. now apply Forall_app. Qed.
