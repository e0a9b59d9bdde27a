(** Facts about keys and Diffie-Hellman. *)
From Mirrorball.Handshake Require Export Claims.

Definition key_eq_dec (a b : key) : {a = b} + {a <> b}.
Proof. repeat decide equality. Defined.

Lemma same_role_eq a b : same_role a b = true <-> a = b.
Proof. destruct a, b; cbn; intuition congruence. Qed.

Lemma same_role_refl a : same_role a a = true.
Proof. now destruct a. Qed.

Lemma same_kind_eq a b : same_kind a b = true <-> a = b.
Proof. destruct a, b; cbn; intuition congruence. Qed.

Lemma same_item_eq a b : same_item a b = true <-> a = b.
Proof. destruct a as [[] a|a], b as [[] b|b]; cbn; rewrite ?same_kind_eq; intuition congruence. Qed.

Lemma role_cases r r' : r = r' \/ r = peer r'.
Proof. destruct r, r'; auto. Qed.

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
Proof. destruct a as [|[? [] ?]| | |[]], b as [|[? [] ?]| | |[]]; cbn; congruence. Qed.

Theorem dh_commutes a b : dh a (public_key b) = dh b (public_key a).
Proof.
  cbn. destruct (precedes (rank a) (rank b)) eqn:AB, (precedes (rank b) (rank a)) eqn:BA; auto.
  - now rewrite (rank_injective a b) by now apply precedes_antisymmetric.
  - apply precedes_total in AB. congruence.
Qed.

Lemma carries_spec r i o : carries r i o = true <-> exists p, o = Field r (Its i) p.
Proof.
  split.
  - destruct o as [|r' [i'| |] p| | |]; try easy. intros [->%same_role_eq ->%same_item_eq]%andb_prop. eauto.
  - intros [p ->]. cbn. rewrite same_role_refl. now apply same_item_eq.
Qed.

Lemma mixes_spec r own remote o : mixes r own remote o = true <-> o = dh_at r own remote.
Proof.
  split; [|intros ->; now destruct r, own, remote].
  destruct o as [| |a b| |]; try easy. now destruct r; intros [->%same_kind_eq ->%same_kind_eq]%andb_prop.
Qed.

Lemma decapsulates_spec r k o : decapsulates r k o = true <-> o = MixKem (peer r) k.
Proof.
  split; [|intros ->; now destruct r, k].
  destruct o; try easy. now intros [->%same_role_eq ->%same_kind_eq]%andb_prop.
Qed.

Lemma dh_seen_by r a b : MixDH a b = dh_at r (if r then a else b) (if r then b else a).
Proof. now destruct r. Qed.

Lemma item_of_in r i past t : item_of r i past = Some t -> exists p, In (Field r (Its i) p, t) past.
Proof.
  unfold item_of. destruct (find _ past) as [[o v]|] eqn:F; [|easy]. intros [= <-].
  apply find_some in F as [I [p C]%carries_spec]. cbn in C. subst. eauto.
Qed.

Lemma item_of_cons r i o v past :
  item_of r i ((o, v) :: past) = if carries r i o then Some v else item_of r i past.
Proof. unfold item_of. cbn. now destruct (carries r i o). Qed.

Lemma item_of_some r i past :
  existsb (carries r i) (map fst past) = true <-> exists t, item_of r i past = Some t.
Proof.
  induction past as [|[o v] past IH]; [cbn; split; [easy|now intros []]|].
  rewrite item_of_cons. cbn. destruct (carries r i o); cbn; [split; eauto|exact IH].
Qed.

Lemma has_ephemeral r ops : existsb (carries_ephemeral r) ops = true
  <-> exists i, is_ephemeral i = true /\ existsb (carries r i) ops = true.
Proof.
  rewrite existsb_exists. split.
  - intros ([|r' [i| |] p| | |] & I & C); try easy. apply andb_prop in C as [<-%same_role_eq Is].
    exists i. split; auto. apply existsb_exists. eexists. rewrite carries_spec. eauto.
  - intros (i & Is & (o & I & [p ->]%carries_spec)%existsb_exists). eexists. split; [exact I|].
    cbn. now rewrite same_role_refl.
Qed.

Lemma has_key_of_kind r k past : existsb (carries_key r k) (map fst past) = true ->
  exists p t, item_of r (PublicKey p k) past = Some t.
Proof.
  intros ([|r' [[a k'|]| |] p| | |] & I & C)%existsb_exists; try easy.
  apply andb_prop in C as [<-%same_role_eq <-%same_kind_eq].
  exists a. apply item_of_some, existsb_exists. eexists. rewrite carries_spec. eauto.
Qed.

Lemma existsb_incl {A} (f : A -> bool) a b : incl a b -> existsb f a = true -> existsb f b = true.
Proof. rewrite !existsb_exists. intros I (x & X & F). eauto. Qed.

Lemma existsb_ops (test : op -> bool) (past : view) :
  existsb test (map fst past) = true <-> exists o v, In (o, v) past /\ test o = true.
Proof.
  rewrite existsb_exists. split.
  - intros (o & ([o' v] & <- & I)%in_map_iff & T). eauto.
  - intros (o & v & I & T). exists o. split; auto. now apply (in_map fst) in I.
Qed.
