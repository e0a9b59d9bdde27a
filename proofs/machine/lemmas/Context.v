(* What is known of the variables: an interval for each, and how it arose. *)
From Coq Require Import ZArith List Bool Lia FMapPositive.
From Mirrorball.Machine.lemmas Require Import Polynomials.
Import ListNotations.
Open Scope Z_scope.
Module Map := PositiveMap.

(* A division is recorded at its remainder. Its quotient is the next variable. *)
Inductive role := Division (p : poly) (bits : Z) (instruction : Z) | XorOf (p q : poly).

Record context := {
  next : positive;
  bounds : Map.t (Z * Z);
  roles : Map.t role;
  divided : Map.t (list positive); (* remainders, by their dividend's first variable: only a hint *)
  here : Z                         (* the current instruction, for messages *)
}.

Definition plays (rho : env) (x : positive) (r : role) : Prop :=
  match r with
  | Division p k _ => 0 <= k /\ rho x = eval rho p mod 2 ^ k /\ rho (Pos.succ x) = eval rho p / 2 ^ k
  | XorOf p q => rho x = Z.lxor (eval rho p) (eval rho q)
  end.

Definition sat (c : context) (rho : env) : Prop :=
  (forall x lo hi, Map.find x (bounds c) = Some (lo, hi) -> 0 <= lo <= rho x /\ rho x <= hi) /\
  (forall x r, Map.find x (roles c) = Some r -> plays rho x r).

(* Some values of the variables so far satisfy [c] and [Q], whatever later variables will be. *)
Definition possible (c : context) (Q : env -> Prop) : Prop :=
  exists rho, forall rho', agree (next c) rho rho' -> sat c rho' /\ Q rho'.

Lemma possible_weaken c (Q R : env -> Prop) :
  possible c Q -> (forall rho, sat c rho -> Q rho -> R rho) -> possible c R.
Proof. intros [rho H] W. exists rho. intros rho' []%H. auto. Qed.

Lemma possible_witness c Q : possible c Q -> exists rho, sat c rho /\ Q rho.
Proof. intros [rho H]. exists rho. apply H. intros x _. reflexivity. Qed.

Definition yields (c c' : context) (R : env -> Prop) : Prop :=
  forall Q, possible c Q -> possible c' (fun rho => Q rho /\ R rho).

Lemma yields_now c (R : env -> Prop) : (forall rho, sat c rho -> R rho) -> yields c c R.
Proof. intros H Q P. eapply possible_weaken; eauto. Qed.

Lemma yields_weaken c c' (R R' : env -> Prop) :
  yields c c' R -> (forall rho, sat c rho -> R rho -> R' rho) -> yields c c' R'.
Proof.
  intros Y W Q P. eapply possible_weaken.
  - apply (Y (fun rho => sat c rho /\ Q rho)). eapply possible_weaken; eauto.
  - simpl. intuition.
Qed.

Lemma yields_then c c1 c2 (R1 R2 R : env -> Prop) :
  yields c c1 R1 -> yields c1 c2 R2 -> (forall rho, sat c rho -> R1 rho -> R2 rho -> R rho) ->
  yields c c2 R.
Proof.
  intros Y1 Y2 W. apply yields_weaken with (fun rho => R1 rho /\ R2 rho); [|intuition].
  intros Q P. eapply possible_weaken; [apply Y2, Y1, P|]. simpl. tauto.
Qed.

Definition restrict (c : context) (x : positive) (lo hi : Z) : context :=
  Build_context (next c) (Map.add x (lo, hi) (bounds c)) (roles c) (divided c) (here c).
Definition fresh (c : context) (lo hi : Z) : context :=
  Build_context (Pos.succ (next c)) (Map.add (next c) (lo, hi) (bounds c)) (roles c) (divided c) (here c).
Definition learn (c : context) (x : positive) (r : role) (hints : Map.t (list positive)) : context :=
  Build_context (next c) (bounds c) (Map.add x r (roles c)) hints (here c).
Definition move_to (c : context) (instruction : Z) : context :=
  Build_context (next c) (bounds c) (roles c) (divided c) instruction.

Lemma find_add {A} x y (v : A) m :
  Map.find x (Map.add y v m) = if (x =? y)%positive then Some v else Map.find x m.
Proof. destruct (Pos.eqb_spec x y) as [->|]; [apply Map.gss | now apply Map.gso]. Qed.

Lemma sat_restrict c x lo hi rho : sat c rho -> 0 <= lo <= rho x -> rho x <= hi -> sat (restrict c x lo hi) rho.
Proof.
  intros [B R] ? ?. split; [|exact R]. intros y l h. simpl. rewrite find_add.
  destruct (Pos.eqb_spec y x) as [->|]; [intros [= <- <-]|]; auto.
Qed.

Lemma possible_fresh c (Q : env -> Prop) lo hi (v : env -> Z) :
  possible c Q -> (forall rho rho', agree (next c) rho rho' -> v rho' = v rho) ->
  (forall rho, sat c rho -> Q rho -> 0 <= lo <= v rho /\ v rho <= hi) ->
  possible (fresh c lo hi) (fun rho => Q rho /\ rho (next c) = v rho).
Proof.
  intros [rho H] Stable B. exists (fun x => if (x =? next c)%positive then v rho else rho x).
  intros rho' A. assert (A' : agree (next c) rho rho').
  { intros x L. rewrite A by (simpl; lia). destruct (Pos.eqb_spec x (next c)); [lia|reflexivity]. }
  assert (E : rho' (next c) = v rho').
  { rewrite A, Pos.eqb_refl by (simpl; lia). symmetry. auto. }
  destruct (H _ A') as [S HQ]. specialize (B _ S HQ). split; [|auto].
  apply (sat_restrict c (next c)); auto; lia.
Qed.

Lemma possible_learn c (Q : env -> Prop) x r hints :
  possible c Q -> (forall rho, Q rho -> plays rho x r) -> possible (learn c x r hints) Q.
Proof.
  intros [rho H] P. exists rho. intros rho' [[B R] HQ]%H. split; [split; [exact B|]|exact HQ].
  intros y r'. simpl. rewrite find_add. destruct (Pos.eqb_spec y x) as [->|]; [intros [= <-]|]; auto.
Qed.

(* Two cases: [x] is at its lower bound, or above it. *)
Definition halves (c : context) (x : positive) : option (context * context) :=
  match Map.find x (bounds c) with
  | Some (lo, hi) => if lo <? hi then Some (restrict c x lo lo, restrict c x (lo + 1) hi) else None
  | None => None
  end.

Lemma halves_sat c x a b rho : halves c x = Some (a, b) -> sat c rho -> sat a rho \/ sat b rho.
Proof.
  unfold halves. destruct (Map.find x (bounds c)) as [[lo hi]|] eqn:F; [|discriminate].
  destruct (lo <? hi); intros [= <- <-] S. apply (proj1 S) in F.
  destruct (Z.eq_dec (rho x) lo); [left|right]; apply sat_restrict; auto; lia.
Qed.

Lemma halves_possible c x a b Q :
  halves c x = Some (a, b) -> (x < next c)%positive -> possible c Q -> possible a Q \/ possible b Q.
Proof.
  unfold halves. destruct (Map.find x (bounds c)) as [[lo hi]|] eqn:F; [|discriminate].
  destruct (lo <? hi); intros [= <- <-] L [rho H].
  destruct (Z.eq_dec (rho x) lo); [left|right]; exists rho; intros rho' A;
    destruct (H _ A) as [S HQ]; apply (proj1 S) in F; assert (E := A x L);
    (split; [apply sat_restrict; auto; lia | exact HQ]).
Qed.

(* Intervals. *)

Fixpoint product_range (c : context) (m : monomial) : option (Z * Z) :=
  match m with
  | [] => Some (1, 1)
  | x :: m' => match Map.find x (bounds c), product_range c m' with
               | Some (lo, hi), Some (l, h) => Some (l * lo, h * hi)
               | _, _ => None
               end
  end.

Fixpoint range (c : context) (p : poly) : option (Z * Z) :=
  match p with
  | [] => Some (0, 0)
  | (m, k) :: p' =>
      match product_range c m, range c p' with
      | Some (lo, hi), Some (l, h) =>
          Some (if k <? 0 then (k * hi + l, k * lo + h) else (k * lo + l, k * hi + h))
      | _, _ => None
      end
  end.

Lemma product_range_sound c rho m : sat c rho -> forall lo hi,
  product_range c m = Some (lo, hi) -> 0 <= lo <= product rho m /\ product rho m <= hi.
Proof.
  intros [B _]. induction m as [|x m IH]; simpl; intros lo hi; [intros [= <- <-]; lia|].
  destruct (Map.find x (bounds c)) as [[a b]|] eqn:F; [|discriminate].
  destruct (product_range c m) as [[l h]|]; intros [= <- <-].
  apply B in F. specialize (IH _ _ eq_refl). nia.
Qed.

Lemma range_sound c rho p : sat c rho -> forall lo hi, range c p = Some (lo, hi) -> lo <= eval rho p <= hi.
Proof.
  intros S. induction p as [|[m k] p IH]; simpl; intros lo hi; [intros [= <- <-]; lia|].
  destruct (product_range c m) as [[a b]|] eqn:F; [|discriminate].
  destruct (range c p) as [[l h]|]; [|discriminate].
  apply (product_range_sound _ _ _ S) in F. specialize (IH _ _ eq_refl).
  destruct (Z.ltb_spec k 0); intros [= <- <-]; nia.
Qed.

Definition below (c : context) (p : poly) (limit : Z) : bool :=
  match range c p with Some (lo, hi) => (0 <=? lo) && (hi <? limit) | None => false end.

Lemma below_sound c p limit rho : below c p limit = true -> sat c rho -> 0 <= eval rho p < limit.
Proof.
  unfold below. destruct (range c p) as [[lo hi]|] eqn:E; [|discriminate].
  intros H S. apply (range_sound _ _ _ S) in E. lia.
Qed.

Definition known (c : context) (x : positive) : option Z :=
  match Map.find x (bounds c) with Some (lo, hi) => if lo =? hi then Some lo else None | None => None end.

Lemma known_sound c x z rho : known c x = Some z -> sat c rho -> rho x = z.
Proof.
  unfold known. destruct (Map.find x (bounds c)) as [[lo hi]|] eqn:F; [|discriminate].
  destruct (Z.eqb_spec lo hi); intros [= <-] [B _]. apply B in F. lia.
Qed.

(* Puts in the value of each variable that has only one. *)
Fixpoint simplify_term (c : context) (m : monomial) (k : Z) : term :=
  match m with
  | [] => ([], k)
  | x :: m' => let (n, d) := simplify_term c m' k in
               match known c x with Some z => (n, z * d) | None => (x :: n, d) end
  end.
Definition simplify (c : context) (p : poly) : poly :=
  fold_right (fun '(m, k) rest => let (n, d) := simplify_term c m k in
                                  if d =? 0 then rest else add [(n, d)] rest) [] p.

Lemma eval_simplify c rho p : sat c rho -> eval rho (simplify c p) = eval rho p.
Proof.
  intros S. induction p as [|[m k] p IH]; [reflexivity|]. cbn [simplify fold_right eval].
  fold (simplify c p). rewrite <- IH.
  assert (H : k * product rho m = snd (simplify_term c m k) * product rho (fst (simplify_term c m k))).
  { induction m as [|x m IHm]; simpl; [reflexivity|]. destruct (simplify_term c m k) as [n d].
    simpl in IHm. rewrite Z.mul_shuffle3, IHm.
    destruct (known c x) eqn:K; simpl; [rewrite (known_sound _ _ _ _ K S)|]; ring. }
  rewrite H. destruct (simplify_term c m k) as [n d].
  destruct (Z.eqb_spec d 0) as [->|]; [|rewrite eval_add]; simpl; ring.
Qed.

(* How the checker's steps end. *)

Inductive reason :=
| NotModelled | SecretBranch | BadAddress | ReadOnly | Undefined | Unsupported | TooLong
| WrongReturn | RegisterLost | WrongResult | WrongSteps | PathsDiffer | NoContract | CalleeUnproved | Impossible.

Inductive outcome (A : Type) := Done (a : A) | Split (x : positive) | Stuck (why : reason) (instruction : Z).
Arguments Done {A}. Arguments Split {A}. Arguments Stuck {A}.

Definition bind {A B} (o : outcome A) (f : A -> outcome B) : outcome B :=
  match o with Done a => f a | Split x => Split x | Stuck why i => Stuck why i end.
Notation "'do' x <- o ; f" := (bind o (fun x => f)) (at level 200, x pattern, o at level 100, f at level 200).
Notation "'require' b 'else' e ; f" := (if b then f else e) (at level 200, b at level 100, e at level 100, f at level 200, only parsing).

Definition need {A} (c : context) (why : reason) (o : option A) : outcome A :=
  match o with Some a => Done a | None => Stuck why (here c) end.

Lemma bind_done {A B} (o : outcome A) (f : A -> outcome B) b :
  bind o f = Done b -> exists a, o = Done a /\ f a = Done b.
Proof. destruct o; try discriminate. eauto. Qed.
Lemma need_done {A} c why (o : option A) a : need c why o = Done a -> o = Some a.
Proof. destruct o; simpl; congruence. Qed.

(* Takes apart a hypothesis that a step succeeded. *)
Ltac succeeded := repeat match goal with
  | H : bind _ _ = Done _ |- _ => apply bind_done in H as (? & ? & H)
  | H : need _ _ _ = Done _ |- _ => apply need_done in H
  | H : Done _ = Done _ |- _ => inversion H; subst; clear H
  | H : Some _ = Some _ |- _ => inversion H; subst; clear H
  | H : Stuck _ _ = Done _ |- _ => discriminate H
  | H : Split _ = Done _ |- _ => discriminate H
  | H : None = Some _ |- _ => discriminate H
  | H : false = true |- _ => discriminate H
  | H : _ && _ = true |- _ => apply andb_prop in H as [? ?]
  | H : match ?x with _ => _ end = Done _ |- _ => destruct x eqn:?
  | H : match ?x with _ => _ end = Some _ |- _ => destruct x eqn:?
  | H : same _ _ = true |- _ => apply same_eq in H
  end.
