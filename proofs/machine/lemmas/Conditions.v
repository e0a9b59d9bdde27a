(* A contract's conditions and formulas, checked or assumed on a symbolic state. *)
From Coq Require Import Lia FMapPositive.
From Mirrorball.Machine Require Import Machine Contract.
From Mirrorball.Machine.lemmas Require Import Polynomials Context Operations Symbolic.
Local Opaque add sub mul scale constant variable power simplify.

Fixpoint each {A S} (f : A -> S -> option S) (items : list A) (s : S) : option S :=
  match items with
  | [] => Some s
  | a :: rest => match f a s with Some s' => each f rest s' | None => None end
  end.

Lemma each_keeps {A S} (f : A -> S -> option S) (I : S -> Prop) items :
  (forall a s s', In a items -> f a s = Some s' -> I s -> I s') ->
  forall s s', each f items s = Some s' -> I s -> I s'.
Proof. induction items; simpl; intros K s s' H; succeeded; eauto 7. Qed.

Definition same_place (p q : place) : bool :=
  match p, q with
  | Register r, Register r' => (r =? r')%N
  | Word l, Word l' => same_location l l'
  | _, _ => false
  end.

Lemma same_place_eq p q : same_place p q = true -> p = q.
Proof.
  destruct p as [r|l], q as [r'|l']; simpl; try discriminate;
    [destruct (N.eqb_spec r r')|destruct (same_location_spec l l')]; congruence.
Qed.

Fixpoint same_words (a b : list place) : bool :=
  match a, b with
  | [], [] => true
  | p :: a', q :: b' => if same_place p q then same_words a' b' else false
  | _, _ => false
  end.

Lemma same_words_eq a : forall b, same_words a b = true -> a = b.
Proof.
  induction a as [|p a IH]; intros [|q b]; simpl; try congruence.
  destruct (same_place p q) eqn:E; [|discriminate]. intros ->%IH. now rewrite (same_place_eq _ _ E).
Qed.

Fixpoint inputs_of (f : formula) : list formula :=
  match f with
  | Plus f g | Minus f g | Times f g => inputs_of f ++ inputs_of g
  | Constant _ => []
  | _ => [f]
  end.

Fixpoint formula_with (input : formula -> option poly) (f : formula) : option poly :=
  let both (op : poly -> poly -> poly) f g :=
    match formula_with input f, formula_with input g with Some p, Some q => Some (op p q) | _, _ => None end in
  match f with
  | Initial _ | Bit _ _ => input f
  | Constant z => Some (constant z)
  | Plus f g => both add f g
  | Minus f g => both sub f g
  | Times f g => both mul f g
  end.

Lemma formula_with_sound cpu start s rho m input :
  (forall f p, input f = Some p -> (m | meaning cpu start s f - eval rho p)) ->
  forall f p, formula_with input f = Some p -> (m | meaning cpu start s f - eval rho p).
Proof.
  intros I. induction f; cbn [formula_with]; intros p H; auto; succeeded; cbn [meaning];
    autorewrite with eval; try destruct (IHf1 _ eq_refl) as [a A], (IHf2 _ eq_refl) as [b B].
  - exists 0. lia.
  - exists (a + b). lia.
  - exists (a - b). lia.
  - exists (a * meaning cpu start s f2 + eval rho p0 * b).
    replace (meaning cpu start s f1) with (a * m + eval rho p0) by lia.
    replace (eval rho p1) with (meaning cpu start s f2 - b * m) by lia. ring.
Qed.

Section Formulas.
  Variables (cpu : processor) (c : context) (reader : place -> option poly).

  Fixpoint number_poly (words : list place) : option poly :=
    match words with
    | [] => Some []
    | w :: higher => match reader w, number_poly higher with
                     | Some p, Some q => Some (add p (scale (power (word_bits cpu)) q))
                     | _, _ => None
                     end
    end.

  Definition bit_poly (word : place) (index : Z) : option poly :=
    require 0 <=? index else None;
    match reader word with
    | Some p => match plain_quotient c p index with
                | Some q => match plain_quotient c q 1 with Some h => Some (sub q (scale 2 h)) | None => None end
                | None => None
                end
    | None => None
    end.

  Definition formula_poly : formula -> option poly :=
    formula_with (fun f => match f with
                           | Initial words => number_poly words
                           | Bit word index => bit_poly word index
                           | _ => None
                           end).

  Variables (start : Z -> Z) (s : state) (rho : env).
  Hypothesis reads : forall p v, reader p = Some v -> read cpu start s p = eval rho v.

  Lemma number_poly_sound words : forall p, number_poly words = Some p -> number cpu start s words = eval rho p.
  Proof.
    induction words as [|w higher IH]; cbn [number_poly]; intros p H; succeeded; [reflexivity|].
    autorewrite with eval. now rewrite power_eq, <- (IH _ eq_refl), <- (reads _ _ Heqo).
  Qed.

  Lemma formula_poly_sound f p : sat c rho -> formula_poly f = Some p -> meaning cpu start s f = eval rho p.
  Proof.
    intros S H. apply Z.sub_move_0_r, Z.divide_0_l. revert f p H. apply formula_with_sound.
    unfold bit_poly. intros f p H. exists 0. succeeded; cbn [meaning]; autorewrite with eval.
    - erewrite number_poly_sound by eassumption. lia.
    - rewrite (plain_quotient_sound _ _ _ _ rho Heqo1), (plain_quotient_sound _ _ _ _ rho Heqo0),
        (reads _ _ Heqo), Z.mod_eq by (assumption || lia). change (2 ^ 1) with 2. lia.
  Qed.
End Formulas.

Section Conditions.
  Variables (cpu : processor) (k : contract).

  Definition content_poly (x : content) : option poly :=
    match x with
    | Address l => address_poly cpu k l
    | Number z => Some (constant z)
    | ReturnAddress plus => Some (add (scale 2 (variable 1)) (constant plus))
    end.

  Definition agreeing (p q : option poly) : bool :=
    match p, q with Some p, Some q => same p q | _, _ => false end.

  Lemma agreeing_sound p q : agreeing p q = true -> exists v, p = Some v /\ q = Some v.
  Proof. destruct p, q; try discriminate. intros ->%same_eq. eauto. Qed.

  Definition shows (c : context) (st : store) '((p, x) : place * content) : bool :=
    agreeing (look c st p) (content_poly x).

  Definition all_words (c : context) (st : store) : bool :=
    forallb (fun r => fits_word cpu c (snd r)) (Map.elements (registers st)).

  Definition is_place (p : place) : bool := match p with Word l => is_inside k l | Register _ => true end.

  Definition assume '((p, x) : place * content) (y : symbolic) : option symbolic :=
    require is_place p else None;
    match content_poly x with Some v => Some (update (bind_place p v) y) | None => None end.

  (* Gives a variable to a place of which nothing is known. *)
  Definition observe (p : place) '((c, y) : context * symbolic) : option (context * symbolic) :=
    match lookup (now y) p with
    | Some _ => Some (c, y)
    | None => require is_place p else None;
              Some (fresh c 0 (power (word_bits cpu) - 1), update (bind_place p (variable (next c))) y)
    end.

  Variables (h : handlers) (start : Z -> Z) (caller : Z) (before : state).
  Variables (expand : event -> list location) (acts : event * bool -> state -> state -> Prop).
  Notation matches := (matches cpu k h start caller before expand acts).
  Notation describes := (describes cpu k start).

  Definition stands_for (s : state) (cy : context * symbolic) : Prop := possible (fst cy) (matches (snd cy) s).

  Lemma content_poly_sound x v rho s p : content_poly x = Some v -> anchored k start caller rho ->
    has cpu start caller s (p, x) <-> read cpu start s p = eval rho v.
  Proof.
    intros H A. destruct x; cbn [content_poly has] in *; succeeded; autorewrite with eval.
    - now rewrite (address_poly_sound _ _ _ _ _ _ _ H A).
    - reflexivity.
    - now rewrite (proj1 A).
  Qed.

  Lemma shows_sound c y s rho conditions : forallb (shows c (now y)) conditions = true ->
    sat c rho -> matches y s rho -> Forall (has cpu start caller s) conditions.
  Proof.
    rewrite forallb_forall, Forall_forall. intros H S M [p x] (v & L & C)%H%agreeing_sound.
    eapply content_poly_sound; [exact C|apply M|]. eapply look_sound; [exact S|apply M|exact L].
  Qed.

  Lemma all_words_sound c st s rho : all_words c st = true -> sat c rho -> describes rho st s -> well_formed cpu s.
  Proof.
    unfold all_words. rewrite forallb_forall. intros H S [R _ W]. split; [|exact W].
    intros r. specialize (R r). destruct (lookup _ _) eqn:L; [|exact R].
    rewrite R. apply Map.elements_correct, H in L. eapply fits_word_sound; eauto.
  Qed.

  Lemma matches_bind y s rho p v : matches y s rho -> is_place p = true -> read cpu start s p = eval rho v ->
    matches (update (bind_place p v) y) s rho.
  Proof.
    intros [? [R C W] ? ? ? ?] I E. split; auto. destruct p as [r|l]; split; auto; simpl in *.
    - intros r'. specialize (R r'). rewrite find_add, succ_pos_eqb. destruct (N.eqb_spec r' r); subst; auto.
    - intros l' p' [[= <- <-]|]; auto using is_inside_sound.
  Qed.

  Lemma assume_sound conditions y y' s rho : each assume conditions y = Some y' ->
    Forall (has cpu start caller s) conditions -> matches y s rho -> matches y' s rho.
  Proof.
    rewrite Forall_forall. intros E H. revert E. apply each_keeps with (I := fun y => matches y s rho).
    intros [p x] y1 y2 I%H A M. unfold assume in A. succeeded. apply matches_bind; auto.
    eapply content_poly_sound; [eassumption|apply M|exact I].
  Qed.

  Lemma observe_sound s places cy cy' : each observe places cy = Some cy' -> stands_for s cy -> stands_for s cy'.
  Proof.
    apply each_keeps. unfold stands_for.
    intros p [c y] cy2 _ O P. unfold observe in O. succeeded; [exact P|]. cbn [fst snd] in *.
    eapply possible_weaken; [eapply (possible_fresh _ _ _ _ (fun _ => read cpu start s p)); [exact P|auto|]|].
    - intros rho _ [_ [Rg _ W] _ _ _ _]. rewrite power_eq.
      assert (is_word cpu (read cpu start s p)); [|unfold is_word in *; lia].
      destruct p as [r|l]; [|apply W]. specialize (Rg r). now rewrite Heqo in Rg.
    - intros rho _ [M E]. apply matches_bind; auto. now rewrite eval_variable.
  Qed.
End Conditions.
