From Coq Require Import Lia.
From Mirrorball.Strobe Require Export Framing.

Lemma unpad mark : mark <> 0%N -> forall i j (a b : list N),
  (a ++ [mark]) ++ repeat 0%N i = (b ++ [mark]) ++ repeat 0%N j -> a = b.
Proof.
  intros NonZero. induction i as [|i IH]; intros [|j] a b; cbn [repeat];
    rewrite ?repeat_cons, ?app_nil_r, ?(app_assoc _ (repeat _ _)); intros [Eq Last]%app_inj_tail;
    eauto; congruence.
Qed.

(** Lists of the form [marker :: body], with no marker in a body, split in one way only. *)
Lemma bodies_agree {A B} (f : A -> B) (is_marker : B -> bool) :
  (forall x, is_marker (f x) = false) -> (forall x y, f x = f y -> x = y) ->
  forall a b (r s : list B),
    forallb is_marker (firstn 1 r) = true -> forallb is_marker (firstn 1 s) = true ->
    map f a ++ r = map f b ++ s -> a = b /\ r = s.
Proof.
  intros Plain Injective. induction a as [|x a IH]; intros [|y b] r s R S Eq; cbn in Eq; auto.
  - subst r. cbn in R. now rewrite Plain in R.
  - subst s. cbn in S. now rewrite Plain in S.
  - injection Eq as ->%Injective [-> ->]%IH; auto.
Qed.

(** * Strobe 1.0.2 *)

Definition is_real (i : item) : bool := match i with Force => false | _ => true end.
Definition all_real (items : list item) : Prop := forallb is_real items = true.

Lemma begin_in_range items : snd (contents items) <= length (fst (contents items)).
Proof.
  induction items as [|[] older IH]; cbn; auto; destruct (contents older); cbn in *;
    rewrite ?app_length; cbn; lia.
Qed.

(** The newest item is a [Begin] exactly when pos_begin points at it. *)
Lemma contents_injective a : forall b, all_real a -> all_real b -> contents a = contents b -> a = b.
Proof.
  induction a as [|i a IH]; intros [|j b] A B; auto; cbn.
  - destruct (contents b) as [[]], j; easy.
  - destruct (contents a) as [[]], i; easy.
  - apply andb_prop in A as [I A], B as [J B]. specialize (IH b A B).
    pose proof (begin_in_range a) as Ra. pose proof (begin_in_range b) as Rb.
    destruct (contents a) as [x m], (contents b) as [y n], i, j; try easy; cbn in Ra, Rb;
      intros [= [-> Last]%app_inj_tail Pointer]; try lia.
    + apply Nat2N.inj in Last. subst. now rewrite IH.
    + subst. now rewrite IH.
Qed.

Lemma close_injective rate a b : all_real a -> all_real b -> close rate a = close rate b -> a = b.
Proof.
  unfold close, pad. intros A B Eq. apply contents_injective; auto.
  destruct (contents a) as [x m], (contents b) as [y n].
  change [?p; 4%N] with ([p] ++ [4%N]) in Eq. rewrite !(app_assoc _ [_] [4%N]) in Eq.
  now apply unpad, app_inj_tail in Eq as [-> ->%Nat2N.inj].
Qed.

Lemma cut_is_real rate todo : forall open, all_real open -> Forall all_real (cut rate open todo).
Proof.
  induction todo as [|i rest IH]; intros open Real; cbn [cut]; auto.
  assert (Forall all_real (cut rate [] rest)) by now apply IH.
  destruct i; try destruct (_ =? _); auto. destruct open; auto.
Qed.

Lemma cut_loses_nothing rate todo :
  forall open, flat_map (@rev item) (cut rate open todo) = rev open ++ filter is_real todo.
Proof.
  induction todo as [|i rest IH]; intros open; cbn [cut]; auto.
  destruct i; try destruct (_ =? _); try (cbn; rewrite IH; cbn; now rewrite <- app_assoc).
  destruct open; cbn [flat_map]; now rewrite IH.
Qed.

Lemma real_items_of o : filter is_real (items_of o) = Begin :: map Byte (flags o :: data o).
Proof.
  cbn. do 2 f_equal. destruct (N.testbit _ _); cbn; induction (data o); cbn; congruence.
Qed.

Lemma items_injective a : forall b,
  filter is_real (flat_map items_of a) = filter is_real (flat_map items_of b) -> a = b.
Proof.
  induction a as [|x a IH]; intros [|y b]; try easy. cbn [flat_map].
  rewrite !filter_app, !real_items_of, <- !app_comm_cons. intros Eq%(f_equal (@tl _)). cbn [tl] in Eq.
  apply (bodies_agree Byte (fun i => match i with Begin => true | _ => false end)) in Eq
    as [Same ->%IH]; try congruence; try (now destruct a); try (now destruct b).
  destruct x, y. cbn in Same. congruence.
Qed.

Lemma strobe_blocks_injective rate a b : strobe_blocks rate a = strobe_blocks rate b -> a = b.
Proof.
  unfold strobe_blocks. intros Eq. apply items_injective.
  rewrite <- !(cut_loses_nothing rate _ [] : _ = filter is_real _). f_equal. revert Eq.
  generalize (cut_is_real rate (flat_map items_of a) [] eq_refl) (cut_is_real rate (flat_map items_of b) [] eq_refl).
  generalize (cut rate [] (flat_map items_of a)) (cut rate [] (flat_map items_of b)).
  intros xs ys X. revert ys. induction X; intros ys []; try easy.
  intros [= ->%close_injective Rest]; auto. f_equal. auto.
Qed.

(** * Strobe Lite *)

Inductive reads : list (block * N) -> list lite_item -> Prop :=
| reads_open bytes : reads [(pad 15 (bytes ++ [1%N]), 0%N)] (map Data bytes)
| reads_start bytes f blocks rest : reads blocks rest ->
    reads ((pad 15 (bytes ++ [1%N]), (0x80 + f)%N) :: blocks) (map Data bytes ++ Starts f :: rest)
| reads_full bytes blocks rest : reads blocks rest ->
    reads ((bytes, 0x40%N) :: blocks) (map Data bytes ++ rest).

Lemma lite_cut_reads todo : forall open, reads (lite_cut open todo) (map Data open ++ todo).
Proof.
  induction todo as [|[f|b] rest IH]; intros open; cbn [lite_cut].
  - rewrite app_nil_r. constructor.
  - apply reads_start, (IH []).
  - change (Data b :: rest) with (map Data [b] ++ rest). rewrite app_assoc, <- map_app.
    destruct (_ =? _); [apply reads_full, (IH [])|apply IH].
Qed.

Lemma reads_one_way x a : reads x a -> forall y b, reads y b -> x = y -> a = b.
Proof.
  Local Opaque N.add.
  induction 1 as [|? f ? ? _ IH|? ? ? _ IH]; intros y b [|? g ? ? R|? ? ? R] Eq;
    pose proof (f_equal (fun l => snd (hd ([], 0%N) l)) Eq) as Frame; cbn [hd snd] in Frame; try lia;
    pose proof (f_equal (fun l => fst (hd ([], 0%N) l)) Eq) as Bytes; cbn [hd fst] in Bytes;
    apply (f_equal (@tl _)) in Eq; cbn [tl] in Eq; try (apply unpad in Bytes; [|easy]); subst; auto.
  - assert (f = g) as -> by lia. now erewrite IH by eauto.
  - now erewrite IH by eauto.
Qed.

Lemma lite_blocks_injective a b : lite_blocks a = lite_blocks b -> a = b.
Proof.
  intros Eq%(reads_one_way _ _ (lite_cut_reads _ []) _ _ (lite_cut_reads _ [])). cbn [map app] in Eq.
  revert b Eq. induction a as [|[f x] a IH]; intros [|[g y] b]; try easy. cbn. intros [= -> Eq].
  apply (bodies_agree Data (fun i => match i with Starts _ => true | _ => false end)) in Eq
    as [-> ->%IH]; try congruence; try (now destruct a); now destruct b.
Qed.
