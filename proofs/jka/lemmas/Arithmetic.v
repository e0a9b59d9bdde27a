(** Derivatives, and what the operations on polynomials compute. *)
From Coq Require Import Lia.
From Mirrorball.Jka Require Import Polynomials.

Lemma any_exists {T} (f : T -> bool) xs : any f xs = true -> exists x, In x xs /\ f x = true.
Proof.
  induction xs as [|x xs IH]; simpl; [easy|]. destruct (f x) eqn:E; [eauto|].
  intros (y & ? & ?)%IH. eauto.
Qed.

Lemma every_forall {T} (f : T -> bool) xs : every f xs = true -> forall x, In x xs -> f x = true.
Proof. induction xs as [|x xs IH]; simpl; [easy|]. destruct (f x) eqn:E; [|easy]. intros H y [<-|]; auto. Qed.

Lemma lazy_and (a b : bool) : (if a then b else false) = true -> a = true /\ b = true.
Proof. now destruct a. Qed.

Lemma lazy_or (a b : bool) : (if a then true else b) = true -> a = true \/ b = true.
Proof. destruct a; auto. Qed.

Lemma Forall2_nth {X Y} (R : X -> Y -> Prop) xs ys : Forall2 R xs ys -> forall i,
  match nth_error xs i, nth_error ys i with
  | Some x, Some y => R x y | None, None => True | _, _ => False
  end.
Proof. induction 1; intros [|i]; simpl; auto. apply IHForall2. Qed.

Lemma list_eqb_eq {T} (eqb : T -> T -> bool) :
  (forall x y, eqb x y = true <-> x = y) -> forall xs ys, list_eqb eqb xs ys = true <-> xs = ys.
Proof.
  intros H. induction xs as [|x xs IH]; intros [|y ys]; simpl; try (split; congruence).
  specialize (H x y). specialize (IH ys). destruct (eqb x y); split; intros E.
  - f_equal; tauto.
  - apply IH. congruence.
  - discriminate.
  - apply H. congruence.
Qed.

Section Arithmetic.
Context {A : algebra}.
Local Open Scope algebra_scope.
Add Ring elements : is_a_ring.

Let morphism := gen_phiZ_morph (Eqsth element) (Eq_ext add mul opp) is_a_ring.
Lemma integer_add y z : integer (y + z)%Z = integer y + integer z.
Proof. apply (morph_add morphism). Qed.
Lemma integer_mul y z : integer (y * z)%Z = integer y * integer z.
Proof. apply (morph_mul morphism). Qed.
Lemma integer_0 : integer 0%Z = 0. Proof. reflexivity. Qed.
Lemma integer_1 : integer 1%Z = 1. Proof. reflexivity. Qed.

Lemma one_not_zero : 1 <> 0.
Proof. apply (large_characteristic 1%Z). split; reflexivity. Qed.

Lemma doubled x : x = x + x -> x = 0.
Proof. intros H. transitivity (x + x + - x); [ring | rewrite <- H; ring]. Qed.

Lemma d_zero a : d a 0 = 0.
Proof. apply doubled. rewrite <- d_add. f_equal. ring. Qed.

Lemma d_one a : d a 1 = 0.
Proof. apply doubled. replace 1 with (1 * 1) at 1 by ring. rewrite d_mul. ring. Qed.

Lemma d_opp a x : d a (- x) = - d a x.
Proof.
  transitivity (d a (x + - x) + - d a x); [rewrite d_add; ring|].
  replace (x + - x) with 0 by ring. rewrite d_zero. ring.
Qed.

Lemma d_integer a z : d a (integer z) = 0.
Proof.
  assert (P : forall n, d a (integer (Zpos n)) = 0).
  { induction n using Pos.peano_ind; [apply d_one|].
    rewrite Pos2Z.inj_succ, <- Z.add_1_r, integer_add, d_add, IHn, integer_1, d_one. ring. }
  destruct z as [|n|n]; [apply d_zero | apply P |].
  change (d a (- integer (Zpos n)) = 0). rewrite d_opp, P. ring.
Qed.

Lemma val_injective a b : val a = val b -> a = b.
Proof.
  intros H. destruct (atom_eq_dec a b) as [|N]; auto. destruct one_not_zero.
  rewrite <- (d_same a), H. now apply d_other.
Qed.

Lemma d_d_val a b c : d a (d b (val c)) = 0.
Proof.
  destruct (atom_eq_dec b c) as [->|N]; [rewrite d_same; apply d_one|].
  rewrite (d_other _ _ N). apply d_zero.
Qed.

Lemma val_not_zero a : val a <> 0.
Proof. intros H. apply one_not_zero. now rewrite <- (d_same a), H, d_zero. Qed.

Lemma product_not_zero x y : x <> 0 -> y <> 0 -> x * y <> 0.
Proof.
  intros [z Z]%is_a_field N H. apply N. transitivity (x * z * y); [rewrite Z; ring|].
  transitivity (z * (x * y)); [|rewrite H]; ring.
Qed.

Lemma small_not_zero z : is_small z = true -> integer z <> 0.
Proof. intros [L U]%andb_prop. apply large_characteristic. split; now apply Z.ltb_lt. Qed.

Lemma datum_eq_dec (x y : datum) : {x = y} + {x <> y}.
Proof. repeat decide equality; auto using element_eq_dec, atom_eq_dec. Qed.

Context {variable : Type} {order : ordered variable} (env : variable -> element).

Fixpoint product (m : list variable) := match m with [] => 1 | v :: m => env v * product m end.
Fixpoint total (q : polynomial variable) :=
  match q with [] => 0 | t :: q => integer (snd t) * product (fst t) + total q end.

Local Opaque integer.

Lemma monomials_eq m : forall n, compare_monomials m n = Eq -> m = n.
Proof.
  induction m as [|u m IH]; intros [|v n]; simpl; try easy.
  destruct (compare u v) eqn:E; try easy. intros H. f_equal; auto using compare_eq.
Qed.

Lemma total_plus q : forall r, total (plus q r) = total q + total r.
Proof.
  induction q as [|[m y] q IHq]; [simpl; intros; ring|].
  induction r as [|[n z] r IHr]; [simpl; ring|]. simpl in *.
  destruct (compare_monomials m n) eqn:E; simpl; [|rewrite IHq; simpl; ring | rewrite IHr; ring].
  apply monomials_eq in E as ->.
  transitivity (integer (y + z)%Z * product n + total q + total r); [|rewrite integer_add; ring].
  destruct (Z.eqb_spec (y + z) 0) as [->|]; simpl; rewrite IHq, ?integer_0; ring.
Qed.

Lemma product_insert v m : product (insert v m) = env v * product m.
Proof. induction m; simpl; [|destruct (compare _ _); simpl; rewrite ?IHm]; ring. Qed.

Lemma total_times_term m z q : total (times_term m z q) = integer z * product m * total q.
Proof.
  assert (P : forall n, product (fold_right insert n m) = product m * product n).
  { intros n. induction m; simpl; rewrite ?product_insert, ?IHm; ring. }
  induction q; simpl; rewrite ?IHq, ?P, ?integer_mul; ring.
Qed.

Lemma total_times q r : total (times q r) = total q * total r.
Proof. induction q; simpl; rewrite ?total_plus, ?total_times_term, ?IHq; ring. Qed.

Lemma total_constant z : total (constant z) = integer z.
Proof. unfold constant. destruct (Z.eqb_spec z 0) as [->|]; simpl; rewrite ?integer_0; ring. Qed.

Lemma total_minus q r : total (minus q r) = total q + - total r.
Proof.
  unfold minus. rewrite total_plus, total_times_term.
  change (integer (-1)%Z) with (- (1)). simpl. ring.
Qed.

Lemma total_single v : total (single v) = env v.
Proof. simpl. rewrite integer_1. ring. Qed.

Lemma total_derive a dv q :
  (forall t v, In t q -> In v (fst t) -> total (dv v) = d a (env v)) ->
  total (derive dv q) = d a (total q).
Proof.
  assert (P : forall m, (forall v, In v m -> total (dv v) = d a (env v)) ->
                        total (derive_monomial dv m) = d a (product m)).
  { induction m as [|v m IH]; intros H; [symmetry; apply d_one|].
    cbn [derive_monomial]. rewrite total_plus, !total_times_term, IH, H by auto with datatypes.
    simpl. rewrite d_mul, integer_1. ring. }
  induction q as [|t q IH]; intros H; simpl; [symmetry; apply d_zero|].
  rewrite total_plus, total_times_term, P, IH by eauto with datatypes.
  rewrite d_add, d_mul, d_integer. simpl. ring.
Qed.

End Arithmetic.
