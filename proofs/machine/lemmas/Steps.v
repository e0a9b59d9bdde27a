(* What a routine's calls compute, worked out on whole field elements. A loop is checked once: the
   calls must be one sequence repeated, and that sequence must take one step. *)
From Coq Require Import Lia FMapPositive.
From Mirrorball.Machine Require Import Machine Contract.
From Mirrorball.Machine.lemmas Require Import Polynomials Context Operations Symbolic Conditions.
Local Opaque add sub mul scale constant variable power simplify prime.

(* Field elements, each with a polynomial that is congruent to it. *)
Definition table := list (list place * poly).

Definition entry_for (t : table) (words : list place) : option poly :=
  option_map snd (find (fun e => same_words (fst e) words) t).

Definition formula_in (t : table) (move : place -> place) : formula -> option poly :=
  formula_with (fun f => match f with Initial words => entry_for t (map move words) | _ => None end).

Definition same_parity (p q : poly) : bool := let d := sub p q in same d (scale 2 (multiples 1 d)).

Lemma same_parity_sound p q rho : same_parity p q = true -> Z.odd (eval rho p) = Z.odd (eval rho q).
Proof.
  intros E%same_eq%(f_equal (eval rho)). autorewrite with eval in E.
  rewrite <- (Z.odd_add_mul_2 (eval rho q) (eval rho (multiples 1 (sub p q)))). f_equal. lia.
Qed.

Section Steps.
  Variables (cpu : processor) (k : contract) (effect : event * bool -> table -> option table).

  Definition is_data (p : place) : bool :=
    match p with Word l => is_inside k l && negb (fst l =? 1) | Register _ => false end.

  (* Each call, and whether it has a choice. *)
  Definition body := list (event * bool).
  Definition taking (bit : bool) : body -> list (event * bool) := map (fun '(e, chooses) => (e, chooses && bit)).

  Fixpoint effects (log : list (event * bool)) (t : table) : option table :=
    match log with
    | [] => Some t
    | last :: earlier => match effects earlier t with Some t' => effect last t' | None => None end
    end.

  Definition elements_in (step : assignments) : list (list place) :=
    filter (forallb is_data)
           (flat_map (fun f => match f with Initial words => [words] | _ => [] end)
                     (flat_map (fun a => inputs_of (snd a)) step)).

  Definition takes_step (log : list (event * bool)) (step : assignments) : bool :=
    let elements := elements_in step in
    let first := map (fun i => (nth i elements [], variable (Pos.of_succ_nat i))) (seq 0 (length elements)) in
    match effects log first with
    | Some last => forallb (fun '(words, f) => agreeing (entry_for last words) (formula_in first id f)) step
    | None => false
    end.

  (* What is left of the log, if it ends with the body and each choice is made by [bit]. *)
  Fixpoint without (b : body) (bit : poly) (log : list logged) : option (list logged) :=
    match b, log with
    | [], _ => Some log
    | (e, chooses) :: b', (e', choice) :: earlier =>
        if event_eq_dec e e' then
          require match choice with Some p => chooses && same_parity p bit | None => negb chooses end else None;
          without b' bit earlier
        else None
    | _, [] => None
    end.

  Fixpoint repeats (b : body) (bit_poly : formula -> option poly) (bits : list formula) (log : list logged) : bool :=
    match bits with
    | [] => match log with [] => true | _ => false end
    | f :: earlier => match bit_poly f with
                      | Some bit => match without b bit log with Some rest => repeats b bit_poly earlier rest | None => false end
                      | None => false
                      end
    end.

  Definition check_steps (c : context) (y : symbolic) (bits : list formula) (one_step : bool -> assignments) : outcome unit :=
    match calls y with
    | Some ((_ :: _) as log) =>
        let outline '((e, choice) : logged) := (e, if choice then true else false) in
        let b := map outline (firstn (length log / length bits) log) in
        require repeats b (formula_poly cpu c (look c (entry y))) bits log else Stuck WrongSteps 0;
        require forallb (fun bit => takes_step (taking bit b) (one_step bit)) [false; true] else Stuck WrongResult (here c);
        Done tt
    | _ => Stuck WrongResult (here c)
    end.

  Variable start : Z -> Z.

  Definition tabulates (sigma : env) (t : table) (s : state) : Prop :=
    forall words p, In (words, p) t -> forallb is_data words = true /\ (prime | number cpu start s words - eval sigma p).

  Definition acts (call : event * bool) (s s' : state) : Prop :=
    forall sigma t t', tabulates sigma t s -> effect call t = Some t' -> tabulates sigma t' s'.

  Lemma number_same s s' words : (forall p, In p words -> read cpu start s' p = read cpu start s p) ->
    number cpu start s' words = number cpu start s words.
  Proof. unfold number. induction words; cbn [fold_right In]; intros H; [|rewrite H, IHwords]; auto. Qed.

  Lemma tabulates_same sigma t s s' :
    same_data cpu k start (memory s) (memory s') -> tabulates sigma t s -> tabulates sigma t s'.
  Proof.
    intros D T words p [A C]%T. split; [exact A|]. rewrite (number_same s s'); [exact C|].
    rewrite forallb_forall in A. intros [|l] I%A; [discriminate|]. apply andb_prop in I as [I%is_inside_sound N].
    apply D; [exact I|lia].
  Qed.

  Lemma entry_for_sound sigma t s words p :
    tabulates sigma t s -> entry_for t words = Some p -> (prime | number cpu start s words - eval sigma p).
  Proof.
    unfold entry_for. intros T. destruct (find _ t) as [[w q]|] eqn:F; intros [= <-].
    apply find_some in F as [I <-%same_words_eq]. now apply T.
  Qed.

  Lemma formula_in_sound sigma t s move start' f p : tabulates sigma t s ->
    (forall words, number cpu start' s words = number cpu start s (map move words)) ->
    formula_in t move f = Some p -> (prime | meaning cpu start' s f - eval sigma p).
  Proof.
    intros T Mv. apply formula_with_sound. intros [] q E; try discriminate. cbn [meaning]. rewrite Mv.
    eapply entry_for_sound; eauto.
  Qed.

  Lemma effects_sound sigma t s log : tabulates sigma t s ->
    forall s' t', history acts log s s' -> effects log t = Some t' -> tabulates sigma t' s'.
  Proof.
    intros T. induction log as [|last earlier IH]; cbn [history effects]; [now intros ? ? -> [= <-]|].
    intros s' t' (middle & H & A) E. succeeded. eauto.
  Qed.

  Lemma takes_step_sound log step s s' :
    takes_step log step = true -> history acts log s s' -> Forall (assigned cpu start s s') step.
  Proof.
    unfold takes_step. set (elements := elements_in step). set (first := map _ _). intros E H.
    set (sigma x := number cpu start s (nth (pred (Pos.to_nat x)) elements [])).
    assert (T : tabulates sigma first s).
    { intros words p (i & [= <- <-] & I%in_seq)%in_map_iff. split.
      - eapply filter_In, nth_In, I.
      - exists 0. rewrite eval_variable. unfold sigma. rewrite SuccNat2Pos.pred_id. lia. }
    destruct (effects log first) as [last|] eqn:L; [|discriminate]. rewrite forallb_forall in E.
    apply Forall_forall. intros [words f] (v & A & B)%E%agreeing_sound.
    eapply entry_for_sound in A as [a A]; [|eapply effects_sound; eauto].
    eapply (formula_in_sound _ _ _ _ start) in B as [b B]; [|exact T|intros; now rewrite map_id].
    exists (a - b). lia.
  Qed.

  Lemma without_sound rho bit b : forall log rest, without b bit log = Some rest ->
    map (chosen rho) log = taking (Z.odd (eval rho bit)) b ++ map (chosen rho) rest.
  Proof.
    induction b as [|[e chooses] b IH]; cbn [without]; [now intros ? ? [= <-]|].
    intros [|[e' choice] earlier] rest H; [discriminate|]. destruct (event_eq_dec e e') as [<-|]; [|discriminate].
    destruct (match choice with Some _ => _ | None => _ end) eqn:C in H; [|discriminate].
    simpl. rewrite (IH _ _ H). do 2 f_equal. destruct choice, chooses; try discriminate; [|reflexivity].
    now apply same_parity_sound.
  Qed.

  Lemma history_split later earlier s : forall s', history acts (later ++ earlier) s s' ->
    exists middle, history acts earlier s middle /\ history acts later middle s'.
  Proof.
    induction later as [|last later IH]; simpl; [eauto|]. intros s' (m & (middle & ? & ?)%IH & A). eauto.
  Qed.

  Lemma repeats_sound rho b bit_poly one_step before :
    (forall f p, bit_poly f = Some p -> meaning cpu start before f = eval rho p) ->
    (forall bit, takes_step (taking bit b) (one_step bit) = true) ->
    forall bits log s, repeats b bit_poly bits log = true -> history acts (map (chosen rho) log) before s ->
    is_true cpu start before s (Stepped bits one_step).
  Proof.
    intros B T. induction bits as [|f earlier IH]; cbn [repeats is_true map stepped]; intros log s R H.
    - now destruct log.
    - destruct (bit_poly f) as [bit|] eqn:F; [|discriminate]. destruct (without b bit log) as [rest|] eqn:W; [|discriminate].
      rewrite (without_sound rho _ _ _ _ W) in H. apply history_split in H as (middle & Earlier & Last).
      exists middle. split; [eapply IH; eauto|]. rewrite (B _ _ F). eapply takes_step_sound; eauto.
  Qed.

  Lemma check_steps_sound h caller before expand c y bits one_step u s rho :
    check_steps c y bits one_step = Done u -> sat c rho -> matches cpu k h start caller before expand acts y s rho ->
    is_true cpu start before s (Stepped bits one_step).
  Proof.
    unfold check_steps. intros H S M. destruct (calls y) as [[|latest log]|] eqn:L; try discriminate.
    destruct (repeats _ _ _ _) eqn:R; [|discriminate]. destruct (forallb _ _) eqn:T; [|discriminate].
    rewrite forallb_forall in T. eapply (repeats_sound rho); [| |exact R|].
    - intros f p. apply formula_poly_sound; [|exact S]. intros. eapply look_sound; [exact S|apply M|eassumption].
    - intros [|]; apply T; simpl; auto.
    - destruct (calls_right _ _ _ _ _ _ _ _ _ _ _ M _ L) as (last & Hist & D). cbn [map history] in *.
      destruct Hist as (middle & ? & A). exists middle. split; [assumption|].
      intros sigma t t' ? ?. eapply tabulates_same; eauto.
  Qed.
End Steps.
