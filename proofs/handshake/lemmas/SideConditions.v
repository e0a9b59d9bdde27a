(** For every valid script: a party encrypts by the rules, and honest runs complete. *)
From Mirrorball.Handshake Require Export Views.

Lemma under_tag_incl r ops : incl (under_tag r ops) ops.
Proof.
  induction ops as [|[|? [] []| | |] ops IH]; cbn; try destruct (same_role _ _); auto using incl_tl, incl_refl.
Qed.

Lemma under_tag_in_transport r ts ops : all_transport ts -> under_tag r (ts ++ ops) = under_tag r ops.
Proof. now induction 1 as [|? ? [? ->]]. Qed.

(** What the rules on encryption come to, for any field. *)
Record keeps_the_rules (r : role) (ops : list op) : Prop := {
  after_static_dh : forall k, In (dh_at r S k) ops ->
    In (dh_at r E k) ops \/ In (dh_at r S k) (under_tag r ops) /\ has_own_randomness r ops = true;
  after_decapsulation : forall k, In (MixKem (peer r) k) ops ->
    In (MixKem (peer r) k) (under_tag r ops) /\ has_own_randomness r ops = true;
  after_psk : forall i, In (MixPsk i) ops ->
    existsb (carries_key r E) ops = true \/ existsb (encapsulates r) ops = true
}.

Lemma has_op (test : op -> bool) x ops :
  (forall o, test o = true <-> o = x) -> existsb test ops = true <-> In x ops.
Proof.
  intros Is. rewrite existsb_exists. split; [now intros (o & I & ->%Is)|]. exists x. now rewrite Is.
Qed.

Lemma may_encrypt_spec r ops is_of_kem : may_encrypt r ops is_of_kem = true -> keeps_the_rules r ops.
Proof.
  intros [Each Psk]%andb_prop. rewrite forallb_forall in Each.
  assert (forall k, In k [E; S; E1]) as All by (intros []; cbn; auto).
  split; [intros k; specialize (Each k (All k)); cbn beta in Each..|intros i I].
  1, 2: rewrite andb_true_iff, !implb_true_iff, orb_true_iff, !andb_true_iff,
    !(has_op _ _ _ (mixes_spec _ _ _)), !(has_op _ _ _ (decapsulates_spec _ _)) in Each; tauto.
  rewrite implb_true_iff in Psk. apply orb_prop, Psk, existsb_exists. eauto.
Qed.

Section Valid.
  Variable sc : script.
  Hypothesis Valid : valid sc = true.

  Lemma transport_by_the_rules r :
    may_send sc r = true -> may_encrypt r (rev (handshake sc)) false = true.
  Proof.
    intros May. pose proof Valid as [_ Rules]%andb_prop. rewrite forallb_forall in Rules.
    specialize (Rules r). rewrite May in Rules. apply Rules. destruct r; cbn; auto.
  Qed.

  Lemma encrypts_by_the_rules s past o v :
    sane sc s ((o, v) :: past) -> sends s o -> is_encrypted o = true ->
    keeps_the_rules (plays s) (map fst past).
  Proof.
    intros Sane (c & p & ->) Enc. destruct p; try easy.
    destruct (due_cases _ Valid _ _ _ _ Sane) as [[Plain _]|(r & ts & [= <- ->] & May & All & ->)].
    - apply (due_follows _ Valid) in Sane; auto. destruct c as [i| |]; [|eapply may_encrypt_spec, Sane|easy].
      apply andb_prop in Sane as [[_ May]%andb_prop _].
      destruct i as [[] []|[]]; try discriminate May; eapply may_encrypt_spec, May.
    - apply (may_encrypt_spec _ _ false).
      induction All as [|? ? [r ->] _ IH]; [now apply transport_by_the_rules|exact IH].
  Qed.

  Lemma mix_has_items s past o : sane sc s past -> In o (map fst past) ->
    let has r i := existsb (carries r i) (map fst past) = true in
    match o with
    | MixDH a b => has Initiator (PublicKey Dh a) /\ has Responder (PublicKey Dh b)
    | MixKem r k => has r (Ciphertext k) /\ has (peer r) (PublicKey Kem k)
    | _ => True
    end.
  Proof.
    intros Sane ([x t] & <- & (l & earlier & ->)%in_split)%in_map_iff. apply sane_suffix in Sane.
    destruct x; cbn [fst]; auto; apply (due_follows _ Valid) in Sane as [[A B]%andb_prop _]%andb_prop; auto;
      rewrite map_app, !existsb_app; cbn [map existsb]; now rewrite A, B, !orb_true_r.
  Qed.

  (** Whatever uses a party's randomness comes after something that shows it. *)
  Section Shown.
    Variables (s : session) (past : view) (r : role).
    Hypothesis Sane : sane sc s past.
    Let is_shown := existsb (carries_ephemeral r) (map fst past) = true.

    Lemma dh_shows own remote : own <> S -> In (dh_at r own remote) (map fst past) -> is_shown.
    Proof.
      intros Own Has%(mix_has_items s); auto. apply has_ephemeral. exists (PublicKey Dh own).
      split; [now destruct own|now destruct r, Has].
    Qed.

    Lemma decapsulation_shows own : own <> S -> In (MixKem (peer r) own) (map fst past) -> is_shown.
    Proof.
      intros Own [_ Has]%(mix_has_items s); auto. rewrite peer_peer in Has.
      apply has_ephemeral. exists (PublicKey Kem own). now destruct own.
    Qed.

    Lemma encapsulation_shows : existsb (encapsulates r) (map fst past) = true -> is_shown.
    Proof.
      intros ([| | |r' k|] & Has & Is)%existsb_exists; try easy. apply same_role_eq in Is as <-.
      apply (mix_has_items s) in Has as [Has _]; auto. apply has_ephemeral. now exists (Ciphertext k).
    Qed.

    Lemma randomness_shows : has_own_randomness r (map fst past) = true -> is_shown.
    Proof.
      unfold has_own_randomness. rewrite !orb_true_iff, !(has_op _ _ _ (decapsulates_spec _ _)).
      intros [[[|I%under_tag_incl]|I%under_tag_incl]|(k & _ & [I _]%andb_prop)%existsb_exists].
      - now apply encapsulation_shows.
      - now apply (decapsulation_shows E).
      - now apply (decapsulation_shows E1).
      - apply (has_op _ _ _ (mixes_spec _ _ _)) in I. now apply (dh_shows E k).
    Qed.

    Lemma mixing_needs_ephemeral :
      keeps_the_rules r (map fst past) -> existsb is_mix (map fst past) = true -> is_shown.
    Proof.
      intros [Static Decapsulation Psk] ([| |a b|r' k|i] & I & Mix)%existsb_exists; try easy.
      - rewrite (dh_seen_by r) in I. destruct (if r then a else b); try (now apply dh_shows in I).
        apply Static in I as [I|[_ ?]]; [now apply dh_shows in I|now apply randomness_shows].
      - destruct (role_cases r' r) as [->| ->]; [|eapply randomness_shows, Decapsulation, I].
        apply encapsulation_shows, existsb_exists. exists (MixKem r k). cbn. auto using same_role_refl.
      - apply Psk in I as [(p & t & K)%has_key_of_kind|]; [|now apply encapsulation_shows].
        apply has_ephemeral. exists (PublicKey p E). rewrite item_of_some. eauto.
    Qed.
  End Shown.

  Section Honest.
    Context {cs : construction}.
    Variables a b : nat.
    Let at_role (r : role) := Session (if r then a else b) r 0.

    Definition in_step (tr : trace) (past : view) : Prop :=
      run sc tr /\ (forall k, ~ In (Leak k) tr) /\ forall r, view_of (at_role r) tr = past.

    Lemma both_step tr past o v r :
      in_step tr past -> is_due sc past o -> may_use tr (at_role r) past o v ->
      may_use (Step (at_role r) past o v :: tr) (at_role (peer r)) past o v ->
      in_step (Step (at_role (peer r)) past o v :: Step (at_role r) past o v :: tr) ((o, v) :: past).
    Proof.
      intros (Run & Quiet & Views) Due First Second.
      assert (view_of (at_role (peer r)) (Step (at_role r) past o v :: tr) = past) as Other.
      { cbn [view_of]. destruct (session_eq_dec _ _); auto. now destruct r. }
      repeat split.
      - rewrite <- Other at 1. apply steps; rewrite ?Other; auto.
        rewrite <- (Views r) in *. now apply steps.
      - now intros k [|[|I%Quiet]].
      - intros r'. cbn [view_of]. do 2 (destruct (session_eq_dec _ _); auto). now destruct r, r'.
    Qed.

    (** A key or a ciphertext, or else a payload that nobody can guess. *)
    Definition honest_value (r : role) (c : content) (past : view) : term :=
      match c with
      | Its (PublicKey p k) => public_of p (own_key (at_role r) k) k
      | Its (Ciphertext k) => ciphertext (Ephemeral (at_role r)) k (KemKey (own_key (at_role (peer r)) k) k)
      | _ => Secret (at_role r) (length past)
      end.

    Lemma both_are_sane tr past r : in_step tr past -> sane sc (at_role r) past.
    Proof. intros (Run & _ & Views). rewrite <- (Views r). now apply sane_view. Qed.

    Lemma honest_item tr past r i : in_step tr past -> existsb (carries r i) (map fst past) = true ->
      item_of r i past = Some (honest_value r (Its i) past).
    Proof.
      intros Both [t K]%item_of_some. rewrite K. f_equal.
      apply (own_item _ Valid (at_role r)) in K; eauto using both_are_sane. destruct i; auto.
      destruct K as (public & K & ->).
      apply (own_key_in _ Valid (at_role (peer r))) in K as ->; eauto using both_are_sane.
    Qed.

    Lemma field_is_delivered tr past r c p :
      let o := Field r c p in let v := honest_value r c past in
      in_step tr past -> is_due sc past o ->
      in_step (Step (at_role (peer r)) past o v :: Step (at_role r) past o v :: tr) ((o, v) :: past).
    Proof.
      intros o v Both Due. apply both_step; auto.
      - destruct c as [[|k]| |];
          [apply (sends_key tr (at_role r))| |apply (sends_payload tr (at_role r)); auto; easy..].
        apply (due_is_allowed _ Valid (at_role r)) in Due as [_ Has]%andb_prop; eauto using both_are_sane.
        apply (sends_ciphertext tr (at_role r)), (honest_item _ _ _ _ Both Has).
      - apply accepts; [exists c, p; cbn; now rewrite peer_peer|].
        eapply overhears; [now left|now exists c, p].
    Qed.

    Lemma due_is_possible tr past o :
      in_step tr past -> is_due sc past o -> exists tr' v, in_step tr' ((o, v) :: past).
    Proof.
      intros Both Due. pose proof (due_is_allowed _ Valid _ _ _ (both_are_sane _ _ Initiator Both) Due) as Follows.
      enough (exists v tr', in_step tr' ((o, v) :: past)) as (? & ? & ?) by eauto.
      destruct o as [|r c p|i j|r k|].
      3, 4: destruct (andb_prop _ _ (Follows eq_refl))
        as [[I%(honest_item _ _ _ _ Both) J%(honest_item _ _ _ _ Both)]%andb_prop _].
      - exists (Public 0). eexists. apply (both_step tr _ _ _ Initiator); auto; repeat constructor.
      - do 2 eexists. apply field_is_delivered; eauto.
      - do 2 eexists. apply (both_step tr _ _ _ Initiator); auto.
        + apply (uses_dh _ (at_role Initiator) _ i j _ J).
        + cbn [honest_value public_of]. rewrite dh_commutes. apply (uses_dh _ (at_role Responder) _ j i _ I).
      - do 2 eexists. apply (both_step tr _ _ _ r); auto.
        + apply (uses_own_secret _ (at_role r) _ _ _ J).
        + replace (MixKem r k) with (MixKem (peer (plays (at_role (peer r)))) k) at 2 by now destruct r.
          eapply uses_peer_secret; [cbn [plays at_role]; rewrite peer_peer; exact I|left; now exists 0].
      - exists (Private (PreShared 0)). eexists. apply (both_step tr _ _ _ Initiator); auto; constructor.
    Qed.

    Lemma next_is_due senders past o rest : Forall (fun r => may_send sc r = true) senders ->
      handshake sc ++ map transport senders = rev (map fst past) ++ o :: rest -> is_due sc past o.
    Proof.
      intros May Eq.
      assert (nth_error (handshake sc ++ map transport senders) (length past) = Some o) as Next.
      { rewrite Eq, nth_error_app2; rewrite rev_length, map_length; auto. now rewrite Nat.sub_diag. }
      red. destruct (nth_error (handshake sc) _) eqn:N.
      - rewrite nth_error_app1 in Next by (apply nth_error_Some; congruence). congruence.
      - rewrite nth_error_app2 in Next by now apply nth_error_None.
        apply nth_error_In, in_map_iff in Next as (r & <- & I). rewrite Forall_forall in May. eauto.
    Qed.

    Lemma prefix_is_possible senders : Forall (fun r => may_send sc r = true) senders ->
      forall done rest, handshake sc ++ map transport senders = done ++ rest ->
      exists tr past, in_step tr past /\ rev (map fst past) = done.
    Proof.
      intros May. induction done as [|o done IH] using rev_ind; intros rest Eq.
      { exists [], []. repeat split; [constructor|easy]. }
      rewrite <- app_assoc in Eq. destruct (IH _ Eq) as (tr & past & Both & <-).
      pose proof (next_is_due senders past o rest May Eq) as Due.
      destruct (due_is_possible tr past o Both Due) as (tr' & v & Both'). now exists tr', ((o, v) :: past).
    Qed.
  End Honest.

  Theorem valid_honest_runs_complete {cs : construction} : honest_runs_complete sc.
  Proof.
    intros a b senders May.
    destruct (prefix_is_possible a b senders May _ [] (eq_sym (app_nil_r _)))
      as (tr & past & (Run & Quiet & Views) & Ops).
    exists tr. now rewrite (Views Initiator), (Views Responder).
  Qed.
End Valid.
