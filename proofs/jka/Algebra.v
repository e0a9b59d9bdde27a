(** The values that parties and the attacker compute with.

    A scalar is an element of a field, and a point is written as its logarithm, so G is 1.
    The atoms are the values that are drawn at random: secret keys, hash outputs and the
    attacker's own scalars. The field to have in mind is that of the rational functions of the
    atoms, where [d a] is the partial derivative by a. The theorems hold in every [algebra], and
    proofs/jka_instance shows that the rational functions are one. *)
From Coq Require Export ZArith List Bool Ring.
Export ListNotations.

Class algebra := {
  element : Type;
  zero : element;
  one : element;
  add : element -> element -> element;
  mul : element -> element -> element;
  sub : element -> element -> element;
  opp : element -> element;
  is_a_ring : ring_theory zero one add mul sub opp eq;
  is_a_field : forall x, x <> zero -> exists y, mul x y = one;
  element_eq_dec : forall x y : element, {x = y} + {x <> y};
  integer := gen_phiZ zero one add mul opp;
  (* So the characteristic may be 0, or the order of ristretto255. *)
  large_characteristic : forall z, (0 < Z.abs z < 2 ^ 250)%Z -> integer z <> zero;

  atom : Type;
  atom_eq_dec : forall a b : atom, {a = b} + {a <> b};
  val : atom -> element;

  d : atom -> element -> element;
  d_add : forall a x y, d a (add x y) = add (d a x) (d a y);
  d_mul : forall a x y, d a (mul x y) = add (mul (d a x) y) (mul x (d a y));
  d_commutes : forall a b x, d a (d b x) = d b (d a x);
  d_same : forall a, d a (val a) = one;
  d_other : forall a b, a <> b -> d a (val b) = zero
}.

Declare Scope algebra_scope.
Notation "0" := zero : algebra_scope.
Notation "1" := one : algebra_scope.
Infix "+" := add : algebra_scope.
Infix "*" := mul : algebra_scope.
Notation "- x" := (opp x) : algebra_scope.
