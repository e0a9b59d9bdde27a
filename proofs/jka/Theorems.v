(** The results. Semantics.v and Claims.v define their terms, and lemmas/ has their proofs. *)
From Mirrorball.Jka Require Export Checker.
From Mirrorball.Jka Require Import Traces Soundness HonestRun Witnesses.

(** Every point that the attacker knows is affine in the secrets that have not leaked. *)
Theorem known_points_are_affine : forall (A : algebra) p t a b x,
  ~ is_public p t a -> ~ is_public p t b -> knows_point p t x -> d a (d b x) = zero.
Proof. intros A. exact point_is_affine. Qed.

Theorem honest_runs_complete : forall p, check_executable p = true -> is_executable p.
Proof.
  intros p H A supply N L. destruct (honest_run p H supply N L) as (t & runs & atoms & Ready).
  exact (completes p t runs atoms Ready).
Qed.

(** [holds] says also that some run meets the goal's premises. *)
Theorem checker_is_sound : forall p lemmas g proofs,
  check_executable p = true -> check p (impossible p lemmas) proofs g = true -> holds p g.
Proof.
  intros p lemmas g proofs H Check. split; [intros A; exact (check_sound p lemmas proofs g Check)|].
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

(** Short names for the fields of two runs. *)
Definition own_S1 := Own (Point S1).
Definition other_S1 := Other (Point S1).
Definition own_E1 := Own (Point E1).
Definition other_E1 := Other (Point E1).
Definition own_S2 := Own (Point S2).
Definition other_S2 := Other (Point S2).
Definition own_E2 := Own (Point E2).
Definition other_E2 := Other (Point E2).
Definition own_ID1 := Own (Name P1).
Definition other_ID1 := Other (Name P1).
Definition own_ID2 := Own (Name P2).
Definition other_ID2 := Other (Name P2).
Definition own_H := Own Handed.
Definition other_H := Other Handed.

Definition task := (title * goal * evidence)%type.

(** The first answer is for sanity. Each of the others bears the name of its goal. *)
Definition certified p (tasks : list task) (answers : list (title * bool)) :=
  match answers with
  | (first, sane) :: answers =>
      first = "sanity" /\ (sane = true -> is_executable p)
      /\ Forall2 (fun '(asked, g, _) '(answered, mark) => answered = asked /\ (mark = true -> holds p g))
           tasks answers
  | [] => False
  end.

Definition answers_of p (lemmas : list lemma) (tasks : list task) :=
  let sane := check_executable p in
  let known := impossible p lemmas in
  ("sanity", sane) :: map (fun '(asked, g, proofs) => (asked, sane && check p known proofs g)) tasks.

Theorem certify : forall p lemmas tasks answers,
  answers_of p lemmas tasks = answers -> certified p tasks answers.
Proof.
  intros p lemmas tasks answers <-. split; [reflexivity|]. split; [apply honest_runs_complete|].
  induction tasks as [|[[asked g] proofs] tasks IH]; constructor; auto. split; [reflexivity|].
  intros [Sane Check]%andb_prop. exact (checker_is_sound p lemmas g proofs Sane Check).
Qed.
