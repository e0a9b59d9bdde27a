(* Polynomials over the integers. They are kept sorted, newest variable first, so that like terms
   meet; no proof depends on that. *)
From Coq Require Import ZArith List Bool Lia.
Import ListNotations.
Open Scope Z_scope.

Definition monomial := list positive.
Definition term := (monomial * Z)%type.
Definition poly := list term.
Definition env := positive -> Z.

Fixpoint product (rho : env) (m : monomial) : Z :=
  match m with [] => 1 | x :: m' => rho x * product rho m' end.
Fixpoint eval (rho : env) (p : poly) : Z :=
  match p with [] => 0 | (m, c) :: p' => c * product rho m + eval rho p' end.

Fixpoint order (m n : monomial) : comparison :=
  match m, n with
  | [], [] => Eq | [], _ => Lt | _, [] => Gt
  | x :: m', y :: n' => match (x ?= y)%positive with Eq => order m' n' | other => other end
  end.

Lemma order_eq m : forall n, order m n = Eq -> m = n.
Proof.
  induction m as [|x m IH]; intros [|y n]; simpl; try congruence.
  destruct (Pos.compare_spec x y); try discriminate. intros. f_equal; auto.
Qed.

Fixpoint add (p : poly) : poly -> poly :=
  match p with
  | [] => fun q => q
  | (m, c) :: p' => fix merge q :=
      match q with
      | [] => p
      | (n, d) :: q' =>
          match order m n with
          | Gt => (m, c) :: add p' q
          | Lt => (n, d) :: merge q'
          | Eq => match c + d with 0 => add p' q' | e => (m, e) :: add p' q' end
          end
      end
  end.

Lemma eval_add rho p : forall q, eval rho (add p q) = eval rho p + eval rho q.
Proof.
  induction p as [|[m c] p IH]; [reflexivity|]. induction q as [|[n d] q IHq]; [simpl; lia|].
  simpl in *. destruct (order m n) eqn:E.
  - apply order_eq in E as <-. assert (H := Z.mul_add_distr_r c d (product rho m)).
    destruct (c + d); cbn [eval]; rewrite IH; lia.
  - cbn [eval]. rewrite IHq. lia.
  - cbn [eval]. rewrite IH. simpl. lia.
Qed.

Fixpoint insert (x : positive) (m : monomial) : monomial :=
  match m with y :: m' => if (x <? y)%positive then y :: insert x m' else x :: m | [] => [x] end.

Lemma product_insert rho x m : product rho (insert x m) = rho x * product rho m.
Proof. induction m as [|y m IH]; simpl; [|destruct (x <? y)%positive; simpl; rewrite ?IH]; ring. Qed.

Definition times (m : monomial) (c : Z) (p : poly) : poly :=
  if c =? 0 then [] else map (fun '(n, d) => (fold_right insert n m, d * c)) p.

Lemma eval_times rho m c p : eval rho (times m c p) = c * product rho m * eval rho p.
Proof.
  unfold times. destruct (Z.eqb_spec c 0) as [->|_]; [reflexivity|].
  induction p as [|[n d] p IH]; simpl; [ring|]. rewrite IH.
  assert (product rho (fold_right insert n m) = product rho m * product rho n) as ->; [|ring].
  clear. induction m; cbn [fold_right product]; rewrite ?product_insert, ?IHm; ring.
Qed.

Definition constant (z : Z) : poly := if z =? 0 then [] else [([], z)].
Definition variable (x : positive) : poly := [([x], 1)].
Definition scale (c : Z) (p : poly) : poly := if c =? 0 then [] else map (fun '(m, d) => (m, c * d)) p.
Definition sub (p q : poly) : poly := add p (scale (-1) q).
Definition mul (p q : poly) : poly := fold_right (fun '(m, c) => add (times m c q)) [] p.

Lemma eval_constant rho z : eval rho (constant z) = z.
Proof. unfold constant. destruct (Z.eqb_spec z 0); simpl; lia. Qed.
Lemma eval_variable rho x : eval rho (variable x) = rho x.
Proof. cbn [variable eval product]. ring. Qed.
Lemma eval_scale rho c p : eval rho (scale c p) = c * eval rho p.
Proof.
  unfold scale. destruct (Z.eqb_spec c 0) as [->|_]; [reflexivity|].
  induction p as [|[m d] p IH]; simpl; [|rewrite IH]; ring.
Qed.
Lemma eval_sub rho p q : eval rho (sub p q) = eval rho p - eval rho q.
Proof. unfold sub. rewrite eval_add, eval_scale. ring. Qed.
Lemma eval_mul rho p q : eval rho (mul p q) = eval rho p * eval rho q.
Proof. induction p as [|[m c] p IH]; simpl; [|rewrite eval_add, eval_times, IH]; ring. Qed.
#[export] Hint Rewrite eval_add eval_times eval_constant eval_variable eval_scale eval_sub eval_mul : eval.

Fixpoint same (p q : poly) : bool :=
  match p, q with
  | [], [] => true
  | (m, c) :: p', (n, d) :: q' =>
      match order m n with Eq => if c =? d then same p' q' else false | _ => false end
  | _, _ => false
  end.

Lemma same_eq p : forall q, same p q = true -> p = q.
Proof.
  induction p as [|[m c] p IH]; intros [|[n d] q]; simpl; try congruence.
  destruct (order m n) eqn:E; try discriminate. apply order_eq in E.
  destruct (Z.eqb_spec c d); try discriminate. intros H%IH. congruence.
Qed.

Definition as_constant (p : poly) : option Z :=
  match p with [] => Some 0 | [([], z)] => Some z | _ => None end.

Lemma as_constant_eval p z : as_constant p = Some z -> forall rho, eval rho p = z.
Proof. destruct p as [|[[|] c] [|]]; simpl; intros [= <-] rho; lia. Qed.

(* How many times 2 divides every coefficient. It only guides choices, so it needs no proof. *)
Fixpoint trailing_zeros (n : positive) : Z :=
  match n with xO n' => 1 + trailing_zeros n' | _ => 0 end.
Definition twos (most : Z) (p : poly) : Z :=
  fold_right (fun '(_, c) => Z.min (trailing_zeros (Z.to_pos (Z.abs c)))) most p.

(* The terms that 2^bits divides, divided by it. Also only a guess: callers check it. *)
Definition multiples (bits : Z) (p : poly) : poly :=
  flat_map (fun '(m, c) => if bits <=? twos bits [(m, c)] then [(m, Z.shiftr c bits)] else []) p.

Definition power (bits : Z) : Z := Z.shiftl 1 bits.
Lemma power_eq bits : power bits = 2 ^ bits.
Proof. apply Z.shiftl_1_l. Qed.

Definition agree (next : positive) (rho rho' : env) : Prop :=
  forall x, (x < next)%positive -> rho' x = rho x.
Definition older (next : positive) (p : poly) : bool :=
  forallb (fun t => forallb (fun x => (x <? next)%positive) (fst t)) p.

Lemma older_eval next p rho rho' : older next p = true -> agree next rho rho' -> eval rho' p = eval rho p.
Proof.
  intros H A. induction p as [|[m c] p IH]; simpl in *; [reflexivity|].
  apply andb_prop in H as [Hm H]. rewrite (IH H). do 2 f_equal. clear -Hm A.
  induction m as [|x m IH]; simpl in *; [reflexivity|].
  apply andb_prop in Hm as [Hx%Pos.ltb_lt Hm]. rewrite (IH Hm), (A x Hx). reflexivity.
Qed.
