(** The results. Semantics.v and Claims.v define their terms, and lemmas/ has their proofs. *)
From Mirrorball.Jka Require Export Checker.
From Mirrorball.Jka Require Import Traces Soundness HonestRun.

(** Every point that the attacker knows is affine in the secrets that have not leaked. *)
Theorem known_points_are_affine : forall (A : algebra) p t a b x,
  ~ is_public t a -> ~ is_public t b -> knows_point p t x -> d a (d b x) = zero.
Proof. intros A. exact point_is_affine. Qed.

Theorem checker_is_sound : forall p g proofs, check p (g, proofs) = true -> holds p g.
Proof. intros p g proofs H A. exact (check_sound p g proofs H). Qed.

Theorem honest_runs_complete : forall p, check_executable p = true -> is_executable p.
Proof. intros p H A. exact (honest_run p H). Qed.

(** A generated model proves this of its marks: the first for sanity, then one for each goal. *)
Definition certified p (tasks : list (goal * list certificate)) (marks : list bool) :=
  match marks with
  | sane :: marks =>
      (sane = true -> is_executable p)
      /\ Forall2 (fun task mark => mark = true -> holds p (fst task)) tasks marks
  | [] => False
  end.

Definition marks_of p tasks := check_executable p :: map (check p) tasks.

Theorem certify : forall p tasks marks, marks_of p tasks = marks -> certified p tasks marks.
Proof.
  intros p tasks marks <-. split; [apply honest_runs_complete|].
  induction tasks as [|[g proofs] tasks IH]; constructor; auto. apply checker_is_sound.
Qed.
