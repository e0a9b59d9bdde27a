(** Facts about keys and Diffie-Hellman. *)
From Mirrorball.Handshake Require Export Claims.

Definition key_eq_dec (a b : key) : {a = b} + {a <> b}.
Proof. repeat decide equality. Defined.

Lemma same_role_eq a b : same_role a b = true <-> a = b.
Proof. destruct a, b; cbn; intuition congruence. Qed.

Lemma same_role_refl a : same_role a a = true.
Proof. now destruct a. Qed.

Lemma peer_peer r : peer (peer r) = r.
Proof. now destruct r. Qed.

Lemma peer_neq r : peer r <> r.
Proof. now destruct r. Qed.

(** This library does without [lia]: every analysis would pay to load it and to audit its lemmas. *)
Lemma compare_both_ways x y :
  (x <? y) = true /\ (y <? x) = false /\ (x =? y) = false /\ (y =? x) = false
  \/ (x <? y) = false /\ (y <? x) = true /\ (x =? y) = false /\ (y =? x) = false
  \/ (x <? y) = false /\ (y <? x) = false /\ (x =? y) = true /\ (y =? x) = true /\ x = y.
Proof.
  revert y. induction x as [|x IH]; intros [|y]; try (cbn; tauto).
  destruct (IH y) as [Less|[More|(A & B & C & D & Same)]]; [now left|now right; left|].
  right; right. repeat split; auto.
Qed.

Lemma precedes_total xs : forall ys, precedes xs ys = false -> precedes ys xs = true.
Proof.
  induction xs as [|x xs IH]; intros [|y ys]; cbn [precedes]; try easy.
  destruct (compare_both_ways x y) as
    [(-> & -> & -> & ->)|[(-> & -> & -> & ->)|(-> & -> & -> & -> & _)]];
    cbn; auto.
Qed.

Lemma precedes_antisymmetric xs :
  forall ys, precedes xs ys = true -> precedes ys xs = true -> xs = ys.
Proof.
  induction xs as [|x xs IH]; intros [|y ys]; cbn [precedes]; try easy.
  destruct (compare_both_ways x y) as
    [(-> & -> & -> & ->)|[(-> & -> & -> & ->)|(-> & -> & -> & -> & Same)]];
    cbn; try easy.
  intros; f_equal; auto.
Qed.

Lemma rank_injective a b : rank a = rank b -> a = b.
Proof. destruct a as [|[? [] ?]| |], b as [|[? [] ?]| |]; cbn; congruence. Qed.

Theorem dh_commutes a b : dh a (public_key b) = dh b (public_key a).
Proof.
  cbn. destruct (precedes (rank a) (rank b)) eqn:AB, (precedes (rank b) (rank a)) eqn:BA; auto.
  - now rewrite (rank_injective a b) by now apply precedes_antisymmetric.
  - apply precedes_total in AB. congruence.
Qed.

Lemma carries_spec r k o : carries r k o = true <-> exists p, o = Field r (Its k) p.
Proof.
  split.
  - destruct o as [|r' [k'| |] p| |]; try easy. destruct r, r', k, k'; try easy; eauto.
  - intros [p ->]. now destruct r, k.
Qed.

Lemma key_of_in r k past t : key_of r k past = Some t -> exists p, In (Field r (Its k) p, t) past.
Proof.
  unfold key_of. destruct (find _ past) as [[o v]|] eqn:F; [|easy]. intros [= <-].
  apply find_some in F as [I [p C]%carries_spec]. cbn in C. subst. eauto.
Qed.

Lemma key_of_cons r k o v past :
  key_of r k ((o, v) :: past) = if carries r k o then Some v else key_of r k past.
Proof. unfold key_of. cbn. now destruct (carries r k o). Qed.

Lemma key_of_some r k past :
  existsb (carries r k) (map fst past) = true <-> exists t, key_of r k past = Some t.
Proof.
  induction past as [|[o v] past IH]; [cbn; split; [easy|now intros []]|].
  rewrite key_of_cons. cbn. destruct (carries r k o); cbn; [split; eauto|exact IH].
Qed.

Lemma existsb_ops (test : op -> bool) (past : view) :
  existsb test (map fst past) = true <-> exists o v, In (o, v) past /\ test o = true.
Proof.
  rewrite existsb_exists. split.
  - intros (o & ([o' v] & <- & I)%in_map_iff & T). eauto.
  - intros (o & v & I & T). exists o. split; auto. now apply (in_map fst) in I.
Qed.
