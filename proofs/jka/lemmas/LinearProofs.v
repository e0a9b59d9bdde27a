From Mirrorball.Jka Require Export LinearAttacker.

Definition secret_eq_dec (a b : secret) : {a = b} + {a <> b}.
Proof. repeat decide equality. Defined.

Section Run.
  Variable F : field.
  Add Field elements : (is_field F).
  Local Infix "+" := (fadd F).
  Local Infix "*" := (fmul F).
  Local Infix "-" := (fsub F).
  Local Notation "- x" := (fopp F x).
  Local Notation "0" := (f0 F).
  Local Notation "1" := (f1 F).

  Definition with_values (x : secrets F) (j k : secret) (u v : F) : secrets F :=
    fun i => if secret_eq_dec i j then u else if secret_eq_dec i k then v else x i.

  (** The coefficient of j*k in a polynomial of degree two. *)
  Definition cross_term (f : secrets F -> F) (x : secrets F) (j k : secret) : F :=
    let at_ u v := f (with_values x j k u v) in at_ 1 1 - at_ 1 0 - at_ 0 1 + at_ 0 0.

  (** A linear combination has no product of two unknown secrets. *)
  Lemma guessable_has_no_cross_term leaked truth f j k :
    can_guess F leaked truth f -> ~ In j leaked -> ~ In k leaked -> cross_term f truth j k = 0.
  Proof.
    intros [guess Right] J K.
    assert (forall u v i, In i leaked -> with_values truth j k u v i = truth i) as Agree.
    { intros u v i I. unfold with_values. now do 2 (destruct (secret_eq_dec _ _); [congruence|]). }
    unfold cross_term. rewrite <- !Right by apply Agree.
    unfold value, with_values. destruct j as [[]|[]], k as [[]|[]]; cbn; ring.
  Qed.

  Ltac expand := unfold cross_term, D, value, with_values; cbn; ring.

  Lemma solve t c : t + c = 0 -> - c = t.
  Proof. intros Sum. transitivity (t - (t + c)); [ring|rewrite Sum; ring]. Qed.

  Lemma must_cancel victim leaked truth sent mine theirs :
    ~ In (e victim) leaked -> ~ In (s (other victim)) leaked ->
    can_guess F leaked truth (D F victim mine theirs sent) ->
    - of_key F sent (s (other victim)) = theirs.
  Proof.
    intros J K Guess. apply solve. rewrite <- (guessable_has_no_cross_term _ _ _ _ _ Guess J K).
    destruct victim; expand.
  Qed.

  Lemma must_cancel_or_vanish victim leaked truth sent t :
    ~ In (s victim) leaked -> ~ In (s (other victim)) leaked ->
    can_guess F leaked truth (D F victim t t sent) ->
    In t [0; - of_key F sent (s (other victim))].
  Proof.
    intros J K Guess. destruct (is_zero_or_not F t) as [->|NonZero]; [now left|right; left].
    assert (t * (t + of_key F sent (s (other victim))) = 0) as Product.
    { rewrite <- (guessable_has_no_cross_term _ _ _ _ _ Guess J K). destruct victim; expand. }
    apply solve. transitivity (finv F t * (t * (t + of_key F sent (s (other victim))))).
    - now field.
    - rewrite Product. ring.
  Qed.

  Lemma genuine_is_unguessable victim truth mine theirs :
    ~ can_guess F [s P1; s P2] truth (D F victim mine theirs (genuine F victim)).
  Proof.
    intros Guess. apply (F_1_neq_0 (is_field F)).
    rewrite <- (guessable_has_no_cross_term _ _ _ (e P1) (e P2) Guess) by (cbn; intuition easy).
    destruct victim; expand.
  Qed.

  Definition only (j : secret) (c : F) : secret -> F := fun k => if secret_eq_dec k j then c else 0.

  (** m times the victim's own factor, mine*S + E. *)
  Definition multiple (victim : side) (m mine : F) : combination F :=
    Combination F 0 (fun k => only (s victim) (m * mine) k + only (e victim) m k).

  Lemma cancelling_works victim truth m mine theirs :
    can_guess F [] truth
      (D F victim mine theirs (Combination F m (only (s (other victim)) (- theirs)))).
  Proof.
    exists (multiple victim m mine). intros x _. unfold multiple, only. destruct victim; expand.
  Qed.

  Lemma peer_static_works victim truth m mine theirs :
    can_guess F [s (other victim)] truth (D F victim mine theirs (Combination F m (fun _ => 0))).
  Proof.
    exists (multiple victim (theirs * truth (s (other victim)) + m) mine). intros x Same.
    rewrite <- Same by now left. unfold multiple, only. destruct victim; expand.
  Qed.

  Lemma own_secrets_work victim truth mine theirs sent :
    can_guess F [s victim; e victim] truth (D F victim mine theirs sent).
  Proof.
    set (c := mine * truth (s victim) + truth (e victim)).
    exists (Combination F (c * of_G F sent)
              (fun k => c * (of_key F sent k + only (s (other victim)) theirs k))).
    intros x Same. subst c. rewrite <- !Same by (cbn; auto). unfold only. destruct victim; expand.
  Qed.
End Run.
