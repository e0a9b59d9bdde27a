(** An [algebra] with as many atoms as are wanted: the rational functions over the integers.

    So the theorems of Mirrorball.Jka are not vacuous. No verdict needs this file, which is apart
    from that library because it alone uses Mathematical Components. The tests check it. *)
From Coq Require FinFun.
From Mirrorball.Jka Require Import Theorems.

(** * A derivation of a ring extends to its fractions *)
Section Fractions.
Variables (R : Type) (radd rmul : R -> R -> R).
Variables (K : Type) (k0 k1 : K) (kadd kmul ksub : K -> K -> K) (kopp kinv : K -> K).
Hypothesis laws : ring_theory k0 k1 kadd kmul ksub kopp eq.
Add Ring fractions : laws.
Local Infix "+" := kadd. Local Infix "*" := kmul. Local Infix "-" := ksub.
Variables (embed : R -> K) (num den : K -> R).
Hypothesis inverse : forall x, x <> k0 -> x * kinv x = k1.
Hypothesis embed_add : forall a b, embed (radd a b) = embed a + embed b.
Hypothesis embed_mul : forall a b, embed (rmul a b) = embed a * embed b.
Hypothesis embed_injective : forall a b, embed a = embed b -> a = b.
Hypothesis den_nonzero : forall x, embed (den x) <> k0.
Hypothesis quotient : forall x, x * embed (den x) = embed (num x).

Definition is_derivation (f : R -> R) :=
  (forall a b, f (radd a b) = radd (f a) (f b))
  /\ forall a b, f (rmul a b) = radd (rmul (f a) b) (rmul a (f b)).

Definition extend f x := (embed (f (num x)) - x * embed (f (den x))) * kinv (embed (den x)).

Lemma cancel z x y : x * embed (den z) = y * embed (den z) -> x = y.
Proof.
  intros H. pose proof (inverse _ (den_nonzero z)) as I.
  transitivity (x * embed (den z) * kinv (embed (den z))); [|rewrite H]; ring [I].
Qed.

Lemma subtract c x y : x + c = y + c -> x = y.
Proof. intros H. transitivity (x + c - c); [|rewrite H]; ring. Qed.

Lemma extend_spec f x a b : is_derivation f ->
  x * embed b = embed a -> extend f x * embed b + x * embed (f b) = embed (f a).
Proof.
  intros [_ M] H. assert (E : rmul (num x) b = rmul a (den x)).
  { apply embed_injective. rewrite !embed_mul, <- H, <- quotient. ring. }
  apply (f_equal (fun r => embed (f r))) in E.
  rewrite !M, !embed_add, !embed_mul, <- H, <- quotient in E.
  apply (cancel x), (subtract (x * embed b * embed (f (den x)))). rewrite <- E.
  pose proof (inverse _ (den_nonzero x)) as I. unfold extend. ring [I].
Qed.

Lemma extend_embed f a : is_derivation f -> extend f (embed a) = embed (f a).
Proof.
  intros D. pose (b := den k0). apply (cancel k0), (subtract (embed a * embed (f b))).
  rewrite (extend_spec f _ (rmul a b) b), (proj2 D), embed_add, !embed_mul; auto.
Qed.

Lemma extend_add f x y : is_derivation f -> extend f (x + y) = extend f x + extend f y.
Proof.
  intros D. apply (cancel x), (cancel y), (subtract ((x + y) * embed (f (rmul (den x) (den y))))).
  transitivity (embed (f (radd (rmul (num x) (den y)) (rmul (num y) (den x))))).
  - rewrite <- (extend_spec f (x + y) (radd _ _) (rmul (den x) (den y))); auto;
      rewrite ?embed_add, !embed_mul, <- ?quotient; ring.
  - rewrite (proj1 D), !(proj2 D), !embed_add, !embed_mul.
    rewrite <- (extend_spec f x _ _ D (quotient x)), <- (extend_spec f y _ _ D (quotient y)).
    rewrite <- !quotient. ring.
Qed.

Lemma extend_mul f x y : is_derivation f -> extend f (x * y) = extend f x * y + x * extend f y.
Proof.
  intros D. apply (cancel x), (cancel y), (subtract (x * y * embed (f (rmul (den x) (den y))))).
  transitivity (embed (f (rmul (num x) (num y)))).
  - rewrite <- (extend_spec f (x * y) (rmul (num x) _) (rmul (den x) (den y))); auto;
      rewrite !embed_mul, <- ?quotient; ring.
  - rewrite !(proj2 D), !embed_add, !embed_mul.
    rewrite <- (extend_spec f x _ _ D (quotient x)), <- (extend_spec f y _ _ D (quotient y)).
    rewrite <- !quotient. ring.
Qed.

Lemma extend_commutes f g x : is_derivation f -> is_derivation g ->
  (forall a, f (g a) = g (f a)) -> extend f (extend g x) = extend g (extend f x).
Proof.
  intros F G C.
  pose proof (f_equal (extend f) (extend_spec g x _ _ G (quotient x))) as FG.
  pose proof (f_equal (extend g) (extend_spec f x _ _ F (quotient x))) as GF.
  rewrite extend_add, !extend_mul, !extend_embed in FG, GF by auto. rewrite !C, <- GF in FG.
  apply (cancel x), (subtract (extend g x * embed (f (den x))
    + (extend f x * embed (g (den x)) + x * embed (g (f (den x)))))).
  etransitivity; [|etransitivity; [exact FG|]]; ring.
Qed.

End Fractions.

Set Warnings "-notation-overridden,-ambiguous-paths".
From mathcomp Require Import ssreflect ssrfun ssrbool eqtype ssrnat seq fintype bigop.
From mathcomp Require Import generic_quotient ssralg ssrnum ssrint poly fraction.
Import GRing.Theory.
Local Open Scope ring_scope.

(** * Polynomials over the integers, one variable at a time *)
Record polynomials := {
  ring :> idomainType;
  unknown : Type;
  unknown_eq_dec : forall a b : unknown, {a = b} + {a <> b};
  as_polynomial : unknown -> ring;
  partial : unknown -> ring -> ring;
  partial_add : forall a, {morph partial a : x y / x + y};
  partial_mul : forall a x y, partial a (x * y) = partial a x * y + x * partial a y;
  partial_commutes : forall a b x, partial a (partial b x) = partial b (partial a x);
  partial_same : forall a, partial a (as_polynomial a) = 1;
  partial_other : forall a b, a <> b -> partial a (as_polynomial b) = 0;
  characteristic_0 : forall n, n.+1%:R != 0 :> ring
}.

Definition integers : polynomials.
Proof.
  refine (@Build_polynomials [idomainType of int] Empty_set _ (fun _ => 0) (fun _ _ => 0)
            _ _ _ _ _ _); try by case.
  by move=> n; rewrite Num.Theory.pnatr_eq0.
Defined.

Section OneMore.
Variable P : polynomials.

Lemma partial_0 a : partial P a 0 = 0.
Proof. by apply: (addrI (partial P a 0)); rewrite -partial_add !addr0. Qed.

Lemma partial_1 a : partial P a 1 = 0.
Proof.
  apply: (addrI (partial P a 1)). by rewrite addr0 -[in RHS](mulr1 1) partial_mul mulr1 mul1r.
Qed.

Lemma partial_times a x n : partial P a (x *+ n) = partial P a x *+ n.
Proof. by elim: n => [|n IH]; rewrite ?mulr0n ?partial_0 // !mulrS partial_add IH. Qed.

Lemma coef_partial a (q : {poly P}) i : (map_poly (partial P a) q)`_i = partial P a q`_i.
Proof. by rewrite coef_map_id0 // partial_0. Qed.

Lemma partial_constant a x : map_poly (partial P a) x%:P = (partial P a x)%:P.
Proof. by apply/polyP=> -[|i]; rewrite coef_partial !coefC //= partial_0. Qed.

Definition one_more : polynomials.
Proof.
  refine (@Build_polynomials [idomainType of {poly P}] (option (unknown P)) _
    (fun a => if a is Some a then (as_polynomial P a)%:P else 'X)
    (fun a => if a is Some a then map_poly (partial P a) else @deriv _) _ _ _ _ _ _).
  - decide equality. exact: unknown_eq_dec.
  - case=> [a|] x y; last exact: derivD.
    by apply/polyP=> i; rewrite coefD !coef_partial coefD partial_add.
  - case=> [a|] x y; last exact: derivM.
    apply/polyP=> i. rewrite coefD coef_partial !coefM -big_split.
    rewrite (big_morph _ (partial_add P a) (partial_0 a)).
    by apply: eq_bigr => j _; rewrite partial_mul !coef_partial.
  - case=> [a|] [b|] x //; apply/polyP=> i; rewrite !(coef_partial, coef_deriv) ?partial_times //.
    exact: partial_commutes.
  - by case=> [a|]; rewrite ?derivX // partial_constant partial_same.
  - case=> [a|] [b|] N //; last exact: derivC.
    + by rewrite partial_constant partial_other //; congruence.
    + apply/polyP=> i. by rewrite coef_partial coefX partial_times partial_1 mul0rn coef0.
  - by move=> n; rewrite -(rmorph_nat [rmorphism of @polyC P]) polyC_eq0 characteristic_0.
Defined.

End OneMore.

(** * Their fractions *)
Section Instance.
Variable P : polynomials.
Let K := [fieldType of {fraction P}].
Let embed : P -> K := @FracField.tofrac P.
Let num (x : K) : P := \n_(repr x).
Let den (x : K) : P := \d_(repr x).

Lemma laws : ring_theory (0 : K) 1 +%R *%R (fun x y => x - y) -%R eq.
Proof.
  split; [exact: add0r | exact: addrC | exact: addrA | exact: mul1r | exact: mulrC | exact: mulrA
         | exact: mulrDl | by [] | exact: subrr].
Qed.

Lemma inverse (x : K) : x <> 0 -> x * x^-1 = 1.
Proof. by move/eqP; exact: mulfV. Qed.

Lemma embed_injective a b : embed a = embed b -> a = b.
Proof. by move/eqP; rewrite tofrac_eq => /eqP. Qed.

Lemma den_nonzero x : embed (den x) <> 0.
Proof. by apply/eqP; rewrite tofrac_eq0 denom_ratioP. Qed.

Lemma quotient x : x * embed (den x) = embed (num x).
Proof.
  rewrite /embed /num /den -{1}[x]reprK; move: (repr x) => y.
  unlock FracField.tofrac.
  change (FracField.mul (\pi_{fraction P} y)%qT (\pi_{fraction P} (Ratio \d_y 1))%qT
          = (\pi_{fraction P} (Ratio \n_y 1))%qT).
  rewrite -FracField.pi_mul. apply/eqmodP.
  by rewrite /= FracField.equivfE /FracField.mulf !numden_Ratio
    ?(oner_neq0, mulf_neq0, denom_ratioP) // !mulr1 mulrC.
Qed.

Lemma positive_is_nonzero n : gen_phiPOS (1 : K) +%R *%R n <> 0.
Proof.
  rewrite -(same_gen (Eqsth K) (Eq_ext _ _ _) (Rth_ARth (Eqsth K) (Eq_ext _ _ _) laws)).
  have [k ->] : exists k, gen_phiPOS1 (1 : K) +%R *%R n = k.+1%:R.
  { elim/Pos.peano_ind: n => [|n [k IH]]; [by exists 0%N | exists k.+1].
    by rewrite (ARgen_phiPOS_Psucc (Eqsth K) (Eq_ext _ _ _)
      (Rth_ARth (Eqsth K) (Eq_ext _ _ _) laws)) IH -mulrS. }
  by apply/eqP; rewrite -tofrac1 -tofracMn tofrac_eq0 characteristic_0.
Qed.

Definition rational_functions : algebra.
Proof.
  have D a : is_derivation P +%R *%R (partial P a) by split; [exact: partial_add | exact: partial_mul].
  have Add := @tofracD P. have Mul := @tofracM P.
  have I := inverse. have J := embed_injective. have N := den_nonzero. have Q := quotient.
  pose extended a := extend P K *%R (fun x y => x - y) GRing.inv embed num den (partial P a).
  have Embed a x : extended a (embed x) = embed (partial P a x).
  { exact: (extend_embed P +%R *%R K _ _ _ _ _ _ _ laws). }
  refine (@Build_algebra K _ _ _ _ _ _ laws _ _ _ (unknown P) (unknown_eq_dec P)
            (fun a => embed (as_polynomial P a)) extended _ _ _ _ _).
  - by move=> x /inverse E; exists x^-1.
  - by move=> x y; case: (x =P y); [left | right].
  - case=> [[]|n _|n _] //=; first exact: positive_is_nonzero.
    by apply/eqP; rewrite oppr_eq0; apply/eqP; exact: positive_is_nonzero.
  - move=> a x y. exact: (extend_add P +%R *%R K _ _ _ _ _ _ _ laws).
  - move=> a x y. exact: (extend_mul P +%R *%R K _ _ _ _ _ _ _ laws).
  - move=> a b x. apply: (extend_commutes P +%R *%R K _ _ _ _ _ _ _ laws) => //.
    exact: partial_commutes.
  - by move=> a; rewrite Embed partial_same /embed tofrac1.
  - by move=> a b E; rewrite Embed partial_other // /embed tofrac0.
Defined.

End Instance.

Theorem algebras_exist : forall n,
  exists (A : algebra) (supply : list atom), NoDup supply /\ length supply = n.
Proof.
  move=> n. have [P [supply H]] : exists P (xs : list (unknown P)), NoDup xs /\ length xs = n.
  { elim: n => [|n [P [xs [N L]]]]; first by exists integers, nil; split; first constructor.
    exists (one_more P), (None :: List.map Some xs). split; last by rewrite /= map_length L.
    constructor; first by case/in_map_iff=> ? [].
    apply: FinFun.Injective_map_NoDup => // a b. by case. }
  by exists (rational_functions P), supply.
Qed.

(** So an agreement that passes the sanity check has a real trace that completes. *)
Theorem honest_runs_exist : forall p,
  check_executable p = true -> exists A : algebra, honest_run_completes p.
Proof.
  move=> p H. have [A [supply [N L]]] := algebras_exist (4 + length (hashes p)).
  exists A. exact: (honest_runs_complete p H A supply N L).
Qed.
