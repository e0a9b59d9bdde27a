(* A call to a routine that is already proved: its contract stands in for its code. *)
From Coq Require Import Lia ZifyBool FMapPositive.
From Mirrorball.Machine Require Import Machine Contract.
From Mirrorball.Machine.lemmas Require Import Polynomials Context Operations Symbolic Conditions.
Local Opaque add sub mul scale constant variable power simplify.

Definition home (within : embedding) (region : Z) : positive * Z :=
  match find (fun e => fst e =? region) within with Some (_, h) => h | None => (1%positive, 0) end.

Definition keeps_along (cpu : processor) (image : code) (k : contract) (path : list location) : Prop :=
  forall start caller c before,
    placed cpu k start caller -> In c (cases k) -> ready cpu k start caller c before ->
    exists steps after,
      run cpu image steps before = Some after /\ finished cpu k start caller c path before after.

Section Call.
  Variables (cpu : processor) (k callee : contract) (within : embedding) (back : Z).

  Definition host (region : Z) : Z := Z.pos (fst (home within region)).
  Definition shift (region : Z) : Z := word_bytes cpu * snd (home within region).

  Definition move '((region, offset) : location) : location :=
    if region =? 0 then (0, offset) else (host region, shift region + offset).
  Definition move_place (p : place) : place := match p with Word l => Word (move l) | _ => p end.
  Definition move_condition '((p, x) : place * content) : place * content :=
    (move_place p, match x with
                   | Address l => Address (move l)
                   | Number z => Number z
                   | ReturnAddress plus => Number (2 * back + plus)
                   end).

  Definition region_fits '((r, size) : Z * Z) : bool :=
    negb (r =? 0) && (0 <=? shift r) &&
    existsb (fun '(r', size') => (r' =? host r) && (shift r + size <=? size')) (regions k) &&
    forallb (fun '(r', size') => (r =? r') || negb (host r =? host r') ||
                                 (shift r + size <=? shift r') || (shift r' + size' <=? shift r)) (regions callee).

  Definition embeds : bool :=
    forallb region_fits (regions callee) && forallb (fun r => is_writable k (host r)) (writable callee) &&
    (0 <=? back) && (2 * back <? highest cpu).

  Definition written_spans : list (Z * Z * Z) :=
    map (fun '(r, size) => (host r, shift r, shift r + size))
        (filter (fun r => is_writable callee (fst r)) (regions callee)).
  Definition outside (spans : list (Z * Z * Z)) (l : location) : bool :=
    forallb (fun '(r, from, to) => if fst l =? r then (snd l <? from) || (to <=? snd l) else true) spans.
  Notation untouched := (outside written_spans).

  Definition kept_registers (st : store) : Map.t poly :=
    fold_right (fun r kept => match lookup st (Register r) with
                              | Some p => Map.add (N.succ_pos r) p kept
                              | None => kept
                              end) (Map.empty poly) (preserved callee).
  Definition survivors (st : store) : store := Build_store (kept_registers st) (cells (keep_cells untouched st)).

  Definition moved (c : context) (st : store) (p : place) : option poly := look c st (move_place p).

  (* [c0] and [y0] are as they were before the call. *)
  Definition take_result (c0 : context) (y0 : symbolic) (cl : claim) (cy : context * symbolic) :=
    let '(Equal words f | Congruent words f | Reduced words f) := cl in
    match each (observe cpu k) (map move_place words) cy with
    | Some (c, y) =>
        match number_poly cpu (moved c (now y)) words, formula_poly cpu c0 (moved c0 (now y0)) (names y0) f with
        | Some p, Some q => Some (c, name p q y)
        | _, _ => None
        end
    | None => None
    end.

  Definition call (index : nat) (c : context) (y : symbolic) : option (context * symbolic) :=
    let all_shown conditions := forallb (shows cpu k c (now y)) (map move_condition conditions) in
    require all_shown (on_entry callee) else None;
    require embeds && all_words cpu c (now y) else None;
    match find (fun cs => all_shown (given cs)) (cases callee),
          each (assume cpu k) (map move_condition (on_return callee))
               (update survivors (record (Called index within) y)) with
    | Some cs, Some y' => each (take_result c y) (claims cs) (c, y')
    | _, _ => None
    end.

  Variables (start : Z -> Z) (caller : Z) (before : state) (expand : event -> list location).
  Notation matches := (matches cpu k start caller before expand).
  Hypothesis is_placed : placed cpu k start caller.

  Definition start' (region : Z) : Z := start (host region) + snd (home within region).

  Lemma address_moved l : address cpu start' l = address cpu start (move l).
  Proof. destruct l as [r o]. simpl. destruct (r =? 0); [reflexivity|]. unfold start', shift. simpl. ring. Qed.

  Lemma read_moved s p : read cpu start' s p = read cpu start s (move_place p).
  Proof. destruct p; [reflexivity|]. cbn [read move_place]. now rewrite address_moved. Qed.

  Lemma has_moved s conditions :
    Forall (has cpu start caller s) (map move_condition conditions) <-> Forall (has cpu start' back s) conditions.
  Proof.
    rewrite Forall_map. split; apply Forall_impl; intros [p x]; cbn [has move_condition];
      rewrite read_moved; destruct x; rewrite ?address_moved; auto.
  Qed.

  Lemma moved_sound c rho st s : sat c rho -> describes cpu k start rho st s ->
    forall p v, moved c st p = Some v -> read cpu start' s p = eval rho v.
  Proof. intros S D p v L. rewrite read_moved. eapply look_sound; eauto. Qed.

  Section Embedded.
    Hypothesis E : embeds = true.

    Lemma fits r size : In (r, size) (regions callee) ->
      r <> 0 /\ 0 <= shift r /\ (exists size', In (host r, size') (regions k) /\ shift r + size <= size') /\
      forall r' size', In (r', size') (regions callee) ->
        r = r' \/ host r <> host r' \/ shift r + size <= shift r' \/ shift r' + size' <= shift r.
    Proof.
      pose proof E as H. unfold embeds in H. rewrite !andb_true_iff, forallb_forall in H.
      destruct H as [[[H _] _] _]. intros F%H. unfold region_fits in F.
      rewrite !andb_true_iff, forallb_forall, existsb_exists in F.
      destruct F as [[[? ?] ([h size'] & I & ?)] D]. repeat split; try lia.
      - exists size'. replace (host r) with h by lia. split; [exact I|lia].
      - intros r' s' ?%D. lia.
    Qed.

    Lemma move_inside r o size : In (r, size) (regions callee) -> 0 <= o < size ->
      move (r, o) = (host r, shift r + o) /\ inside k (host r, shift r + o).
    Proof.
      intros (N & ? & (size' & I & ?) & _)%fits O. simpl. apply Z.eqb_neq in N as ->.
      split; [reflexivity|]. exists size'. split; [exact I|lia].
    Qed.

    Lemma callee_placed : placed cpu callee start' back.
    Proof.
      split.
      - intros r size (_ & ? & (size' & I%(in_memory _ _ _ _ is_placed) & ?) & _)%fits. unfold start', shift in *. lia.
      - intros [r o] [r' o'] (size & I & O) (size' & I' & O'). rewrite !address_moved.
        destruct (move_inside _ _ _ I O) as [-> A], (move_inside _ _ _ I' O') as [-> B].
        intros Same%(apart _ _ _ _ is_placed); auto. apply pair_equal_spec in Same as [? ?].
        destruct (fits _ _ I) as (_ & _ & _ & D). destruct (D _ _ I') as [<-|]; [f_equal|]; lia.
      - pose proof E as H. unfold embeds in H. succeeded. lia.
    Qed.

    Lemma callee_writes a : may_write cpu callee start' a ->
      exists l, inside k l /\ In (fst l) (writable k) /\ a = address cpu start l /\ untouched l = false.
    Proof.
      intros ([r o] & (size & I & O) & W & ->). rewrite address_moved.
      destruct (move_inside _ _ _ I O) as [-> A]. eexists. split; [exact A|]. repeat split.
      - pose proof E as H. unfold embeds in H. rewrite !andb_true_iff, !forallb_forall in H.
        apply is_writable_sound, H, W.
      - apply not_true_is_false. unfold outside. rewrite forallb_forall. intros U.
        assert (Wr : is_writable callee r = true) by (apply existsb_exists; exists r; split; [exact W|lia]).
        specialize (U _ (in_map _ _ (r, size) (proj2 (filter_In (fun r => is_writable callee (fst r)) _ _) (conj I Wr)))).
        cbn [fst snd] in U. rewrite Z.eqb_refl in U. lia.
    Qed.

    Lemma matches_survivors y s s' rho cs path index : expand (Called index within) = map move path ->
      matches y s rho -> finished cpu callee start' back cs path s s' ->
      matches (update survivors (record (Called index within) y)) s' rho.
    Proof.
      intros X [? [R C _] ? F T ?] [[WR WM] _ _ K MK P]. split; auto; [split; auto|..].
      - intros r. cbn [update now survivors lookup registers record]. unfold kept_registers.
        induction K as [|r' rs Hr _ IH]; cbn [fold_right]; [rewrite Map.gempty; apply WR|].
        specialize (R r'). destruct (lookup (now y) (Register r')); [|exact IH].
        rewrite find_add, succ_pos_eqb. destruct (N.eqb_spec r r'); [congruence|exact IH].
      - intros l p [[I V]%C U]%filter_In. split; [exact I|]. rewrite MK; [exact V|].
        intros (l' & I' & _ & A%(apart _ _ _ _ is_placed) & U')%callee_writes; auto. simpl in U. congruence.
      - intros a N. rewrite MK; [auto|]. intros (l & ? & ? & ? & _)%callee_writes. apply N. exists l. auto.
      - cbn [update record events flat_map]. rewrite P, T, X, map_app, map_map, app_assoc.
        do 2 f_equal. apply map_ext, address_moved.
    Qed.
  End Embedded.

  Lemma call_sound image path index c y cy' s :
    keeps_along cpu image callee path -> expand (Called index within) = map move path ->
    call index c y = Some cy' -> possible c (matches y s) ->
    exists steps s', run cpu image steps s = Some s' /\ possible (fst cy') (matches (snd cy') s').
  Proof.
    unfold call. cbv zeta. intros K X H P. succeeded. rename c0 into cs. apply find_some in Heqo as [I G].
    destruct (K start' back cs s) as (steps & s' & Run & F); [now apply callee_placed|exact I| |].
    { apply possible_witness in P as (rho & S & M). split; [eapply all_words_sound; eauto; apply M|].
      apply Forall_app. split; apply has_moved; eapply shows_sound; eauto. }
    exists steps, s'. split; [exact Run|].
    set (J := fun cy => possible (fst cy) (fun rho => matches (snd cy) s' rho /\ sat c rho /\ matches y s rho)).
    assert (HJ : J cy'); [|eapply possible_weaken; [exact HJ|simpl; tauto]].
    eapply (each_keeps _ J); [|exact H|].
    - intros cl cy1 cy2 Cl T J1. apply (proj1 (Forall_forall _ _) (results_right _ _ _ _ _ _ _ _ F)) in Cl.
      assert (exists words f, take_result c y (Congruent words f) cy1 = Some cy2 /\
                              is_true cpu start' s s' (Congruent words f)) as (words & f & T' & [a A]).
      { destruct cl as [words f|words f|words f]; exists words, f; split; auto; [|apply Cl].
        exists 0. simpl in Cl. lia. }
      clear T Cl. unfold take_result in T'. succeeded.
      match goal with O : each (observe _ _) _ _ = _ |- _ =>
        apply (observe_sound _ _ start caller before expand (fun rho => sat c rho /\ matches y s rho) s') in O;
          [eapply possible_weaken; [exact O|]|exact J1] end.
      cbn [fst snd]. intros rho S1 (M1 & S & M). split; [|auto]. apply matches_name; [exact M1|].
      erewrite <- (number_poly_sound _ _ start' s' rho (moved_sound _ _ _ _ S1 (now_right _ _ _ _ _ _ _ _ _ M1)))
        by eassumption.
      edestruct (formula_poly_sound cpu c _ start' s rho (moved_sound _ _ _ _ S (now_right _ _ _ _ _ _ _ _ _ M)))
        as [b B]; [exact S|apply M|eassumption|].
      exists (a + b). lia.
    - eapply possible_weaken; [exact P|]. intros rho S M. split; [|auto].
      eapply assume_sound; [eassumption|apply has_moved, F|]. eapply matches_survivors; eauto.
  Qed.
End Call.
