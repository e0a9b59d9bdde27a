(** The results. Semantics.v and Claims.v define their terms, and lemmas/ has their proofs. *)
From Mirrorball.Jka Require Export Checker.
From Mirrorball.Jka Require Import Traces Soundness HonestRun Witnesses.

(** Every point that the attacker knows is affine in the secrets that have not leaked. *)
Theorem known_points_are_affine : forall (A : algebra) p t a b x,
  ~ is_public t a -> ~ is_public t b -> knows_point p t x -> d a (d b x) = zero.
Proof. intros A. exact point_is_affine. Qed.

Theorem honest_runs_complete : forall p, check_executable p = true -> is_executable p.
Proof.
  intros p H A supply N L. destruct (honest_run p H supply N L) as (t & runs & atoms & Ready).
  exact (completes p t runs atoms Ready).
Qed.

(** [holds] says also that some run meets the goal's premises. *)
Theorem checker_is_sound : forall p g proofs,
  check_executable p = true -> check p (g, proofs) = true -> holds p g.
Proof.
  intros p g proofs H Check. split; [intros A; exact (check_sound p g proofs Check)|].
  intros A supply N L. destruct (honest_run p H supply N L) as (t & runs & atoms & Ready).
  exact (meets_premises p t runs atoms Ready g).
Qed.

(** * What a generated model proves *)

(** A goal's name. Coq's own strings take longer to load than a model does to check. *)
Inductive title := Title (letters : list Byte.byte).
Definition letters (t : title) := let (l) := t in l.
Declare Scope title_scope.
String Notation title Title letters : title_scope.
#[global] Open Scope title_scope.

Definition task := (title * goal * list certificate)%type.

(** The first answer is for sanity. Each of the others bears the name of its goal. *)
Definition certified p (tasks : list task) (answers : list (title * bool)) :=
  match answers with
  | (first, sane) :: answers =>
      first = "sanity" /\ (sane = true -> is_executable p)
      /\ Forall2 (fun '(asked, g, _) '(answered, mark) => answered = asked /\ (mark = true -> holds p g))
           tasks answers
  | [] => False
  end.

Definition answers_of p (tasks : list task) :=
  let sane := check_executable p in
  ("sanity", sane) :: map (fun '(asked, g, proofs) => (asked, sane && check p (g, proofs))) tasks.

Theorem certify : forall p tasks answers, answers_of p tasks = answers -> certified p tasks answers.
Proof.
  intros p tasks answers <-. split; [reflexivity|]. split; [apply honest_runs_complete|].
  induction tasks as [|[[asked g] proofs] tasks IH]; constructor; auto. split; [reflexivity|].
  intros [Sane Check]%andb_prop. exact (checker_is_sound p g proofs Sane Check).
Qed.
