(** What the attacker's points can depend on, in any valid trace. *)
From Mirrorball.Jka Require Import Claims Arithmetic.

Section Traces.
Context {A : algebra} (p : agreement).
Local Open Scope algebra_scope.
Add Ring elements : is_a_ring.

Lemma scalar_is_constant t a k : ~ is_public t a -> knows_scalar t k -> d a k = 0.
Proof.
  intros N. induction 1 as [|b| | | |x y _ IH E].
  - apply d_one.
  - apply d_other. congruence.
  - rewrite d_add, IHknows_scalar1, IHknows_scalar2. ring.
  - rewrite d_opp, IHknows_scalar. ring.
  - rewrite d_mul, IHknows_scalar1, IHknows_scalar2. ring.
  - transitivity (y * d a (x * y)); [|rewrite E, d_one; ring].
    rewrite d_mul, IH. transitivity (x * y * d a y); [rewrite E|]; ring.
Qed.

(** The invariant: a known point is affine in the unleaked secrets. *)
Lemma point_is_affine t a b x :
  ~ is_public t a -> ~ is_public t b -> knows_point p t x -> d a (d b x) = 0.
Proof.
  intros Na Nb. induction 1 as [| | |k x K _ IH].
  - now rewrite d_one, d_zero.
  - apply d_d_val.
  - rewrite !d_add, IHknows_point1, IHknows_point2. ring.
  - rewrite d_mul, (scalar_is_constant t b k), d_add, !d_mul, d_zero, IH by auto.
    rewrite (scalar_is_constant t a k) by auto. ring.
Qed.

Lemma point_lacks_unseen t a x :
  ~ is_public t a -> ~ is_shown p t a -> knows_point p t x -> d a x = 0.
Proof.
  intros N U. induction 1 as [| | |k x K _ IH].
  - apply d_one.
  - apply d_other. congruence.
  - rewrite d_add, IHknows_point1, IHknows_point2. ring.
  - rewrite d_mul, IH, (scalar_is_constant t a k) by auto. ring.
Qed.

Lemma point_grows t u x : incl t u -> knows_point p t x -> knows_point p u x.
Proof.
  intros I.
  assert (S : forall k, knows_scalar t k -> knows_scalar u k).
  { induction 1 as [|a H| | | |];
      eauto using scalar_one, scalar_add, scalar_opp, scalar_mul, scalar_inverse.
    apply scalar_atom. destruct H as [|[|(l & xs & ?)]]; unfold is_public; eauto 6. }
  induction 1 as [|a H| |]; eauto using point_generator, point_add, point_scale.
  apply point_atom. destruct H as [|[|[(s & x & ? & ?)|(s & ? & ?)]]]; unfold is_shown; eauto 9.
Qed.

Lemma derived_grows t u r : incl t u -> is_derived p t r -> is_derived p u r.
Proof.
  intros I (R & K & O & Z). repeat split; eauto using point_grows.
  induction O as [|h a ? ? (xs & ? & ?)]; constructor; auto. exists xs; auto.
Qed.

Lemma past t e : is_valid p t -> In e t ->
  exists before, is_valid p before /\ incl before t /\ may_follow p before e.
Proof.
  induction t as [|f t IH]; [easy|]. intros [M V] [->|H].
  - exists t. auto with datatypes.
  - destruct (IH V H) as (b & ? & ? & ?). exists b. auto with datatypes.
Qed.

Lemma valid_suffix later t : is_valid p (later ++ t) -> is_valid p t.
Proof. induction later; simpl; tauto. Qed.

Lemma drawn_fresh t e a : may_follow p t e -> draws e = Some a -> is_fresh t a.
Proof. destruct e; simpl; intros H [= <-]; tauto. Qed.

Lemma one_origin t e f a :
  is_valid p t -> In e t -> In f t -> draws e = Some a -> draws f = Some a -> e = f.
Proof.
  induction t as [|g t IH]; [easy|]. intros [M V] [->|E] [F|F] De Df; subst; auto.
  - destruct (drawn_fresh _ _ _ M De _ F Df).
  - destruct (drawn_fresh _ _ _ M Df _ E De).
Qed.

Lemma one_output t l xs a b :
  is_valid p t -> In (Hashed l xs a) t -> In (Hashed l xs b) t -> a = b.
Proof.
  induction t as [|g t IH]; [easy|]. intros [M V] [->|E] [F|F]; subst; auto; try congruence.
  - destruct M as (_ & _ & M). destruct (M _ F).
  - destruct M as (_ & _ & M). destruct (M _ E).
Qed.

Lemma started_keys t s : is_valid p t -> In (Started s) t ->
  In (Static (static s)) t /\ In (Ephemeral (ephemeral s)) t.
Proof. intros V H. destruct (past _ _ V H) as (b & _ & I & _ & ? & ? & _). auto. Qed.

Lemma received_started t s x : is_valid p t -> In (Received s x) t -> In (Started s) t.
Proof. intros V H. destruct (past _ _ V H) as (b & _ & I & ? & _). auto. Qed.

Lemma derived_started t r : is_valid p t -> is_derived p t r -> In (Started r) t.
Proof. intros V [R _]. eauto using received_started. Qed.

Definition is_key (t : trace) a := In (Static a) t \/ In (Ephemeral a) t.

Lemma key_is_not_output t a l xs : is_valid p t -> is_key t a -> ~ In (Hashed l xs a) t.
Proof. intros V [K|K] H; discriminate (one_origin _ _ _ a V K H eq_refl eq_refl). Qed.

Lemma unleaked_is_private t a : is_valid p t -> is_key t a -> ~ In (Leaked a) t -> ~ is_public t a.
Proof.
  intros V K N [H|[H|(l & xs & H)]]; [|tauto|eapply key_is_not_output; eauto].
  destruct K as [K|K]; discriminate (one_origin _ _ _ a V K H eq_refl eq_refl).
Qed.

Lemma point_lacks_fresh t a x : is_valid p t -> is_fresh t a -> knows_point p t x -> d a x = 0.
Proof.
  intros V F. apply point_lacks_unseen.
  - intros [H|[H|(l & xs & H)]]; try now apply (F _ H).
    destruct (past _ _ V H) as (b & _ & I & [K|K]); now apply (F _ (I _ K)).
  - intros [H|[H|[(s & y & H & <-)|(s & H & <- & _)]]].
    + now apply (F _ H).
    + destruct (past _ _ V H) as (b & _ & I & K). now apply (F _ (I _ K)).
    + apply received_started, started_keys in H as [_ H]; auto. now apply (F _ H).
    + apply started_keys in H as [_ H]; auto. now apply (F _ H).
Qed.

(** A point does not depend on its own hash. *)
Lemma bound_is_late t l xs a x : is_valid p t -> In (Hashed l xs a) t -> In x xs -> d a x = 0.
Proof.
  intros V H X. destruct (past _ _ V H) as (b & Vb & _ & F & K & _).
  rewrite Forall_forall in K. eauto using point_lacks_fresh.
Qed.

Lemma received_lacks_fresh t s x a : is_valid p t -> In (Received s x) t -> is_fresh t a -> d a x = 0.
Proof.
  intros V H F. destruct (past _ _ V H) as (b & _ & I & _ & _ & [K|(_ & _ & o & O & _ & ->)]).
  - eauto using point_lacks_fresh, point_grows.
  - apply d_other. intros ->. apply I, started_keys in O as [_ O]; auto. now apply (F _ O).
Qed.

Definition ignores (t : trace) (e : atom) (x : element) :=
  d e x = 0 /\ forall l xs a, In (Hashed l xs a) t -> In (val e) xs -> d a x = 0.

(** Nor does it depend on an ephemeral that was hidden when it was fixed, or on a hash of one. *)
Lemma hidden_is_late t s x :
  is_valid p t -> In (Received s x) t -> commits p = true \/ side s = P2 ->
  ~ In (Leaked (ephemeral s)) t -> ~ In (Exposed (ephemeral s)) t -> has_own_ephemeral t s ->
  ignores t (ephemeral s) x.
Proof.
  induction t as [|e t IH]; [easy|]. intros [M V] R C L X O.
  apply not_in_cons in L as [_ L], X as [_ X].
  assert (Own : has_own_ephemeral t s) by (intros o ?; apply O; now right).
  destruct R as [->|R].
  - destruct M as (S & Once & K). destruct (started_keys _ _ V S) as [_ E].
    assert (Unseen : forall y, knows_point p t y -> d (ephemeral s) y = 0).
    { intros y. apply point_lacks_unseen; [apply unleaked_is_private; unfold is_key; auto|].
      intros [H|[H|[(o & z & H & Same)|(o & H & Same & ? & ?)]]]; auto.
      - discriminate (one_origin _ _ _ _ V E H eq_refl eq_refl).
      - rewrite (Own o) in H by eauto using received_started. now apply Once in H.
      - assert (o = s) by auto. destruct C; congruence. }
    split.
    + destruct K as [K|(_ & ? & o & ? & ? & ->)]; auto.
      apply d_other. intros Same. assert (o = s) by auto. congruence.
    + intros l xs a [[=]|H] Hx. destruct (past _ _ V H) as (b & _ & I & _ & Ks & _).
      rewrite Forall_forall in Ks. destruct one_not_zero.
      rewrite <- (d_same (ephemeral s)). eauto using point_grows.
  - destruct (IH V R C L X Own) as [D H]. split; auto.
    intros l xs a [->|Ha]; eauto. intros _. destruct M as [F _]. eauto using received_lacks_fresh.
Qed.

End Traces.
