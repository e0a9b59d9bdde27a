(** From the checker's cases to the goals. *)
From Mirrorball.Jka Require Import Checker Arithmetic Traces Certificates.

Section Soundness.
Context {A : algebra} (p : agreement).
Local Open Scope algebra_scope.

Lemma static_not_ephemeral t a b :
  is_valid p t -> In (Static a) t -> In (Ephemeral b) t -> val a <> val b.
Proof.
  intros V S E H. apply val_injective in H as ->.
  discriminate (one_origin _ _ _ _ _ V S E eq_refl eq_refl).
Qed.

Lemma some_case_applies (r : run) sc :
  val (static r) <> val (ephemeral r) -> peer r <> val (ephemeral r) ->
  (is_hidden sc = true -> received r <> val (ephemeral r)) ->
  (is_honest sc = true -> received r <> val (static r) /\ received r <> peer r) ->
  exists c, is_possible sc c = true
    /\ (forall j k, value r j = value r k <-> canonical c j = canonical c k)
    /\ (forall k, value r (canonical c k) = value r k).
Proof.
  intros SE PE Hid Hon.
  exists {| is_own_peer := if element_eq_dec (peer r) (val (static r)) then true else false;
            copy_of := if element_eq_dec (received r) (val (static r)) then OwnStatic
                       else if element_eq_dec (received r) (val (ephemeral r)) then OwnEphemeral
                       else if element_eq_dec (received r) (peer r) then PeerStatic
                       else PeerEphemeral |}.
  repeat destruct (element_eq_dec _ _); try congruence;
    (split; [|split; [intros [] []; simpl; split; congruence | intros []; simpl; congruence]]);
    unfold is_possible; simpl; destruct (is_hidden sc), (is_honest sc); intuition.
Qed.

(** [before] is when the run derived its key, and t is when the attacker tries for it. *)
Lemma check_scenario_sound before t (r : run) sc proofs b :
  check_scenario p (side r) sc proofs = true ->
  is_valid p before -> is_valid p t -> incl before t -> is_derived p before r ->
  In (Static b) before -> peer r = val b ->
  (is_honest sc = true -> exists a, In (Ephemeral a) before /\ received r = val a) ->
  (is_hidden sc = true -> ignores before (ephemeral r) (received r)) ->
  (forall k a, unleaked sc k = true -> value r k = val a -> ~ In (Leaked a) t) ->
  ~ Forall (knows_point p t) (session_key p r).
Proof.
  unfold check_scenario. intros Check Vb V I D B Peer Hon Hid Kept Known.
  destruct (has_distinct_labels p) eqn:Labels; [|easy].
  destruct (started_keys _ _ _ Vb (derived_started _ _ _ Vb D)) as [S E].
  destruct D as (_ & X & Outputs & NonZero).
  assert (exists a, is_honest sc = true -> In (Ephemeral a) before /\ received r = val a) as [a Ha].
  { destruct (is_honest sc); [destruct Hon as [a ?]; eauto | now exists b]. }
  pose (atom_of k := match k with
    | OwnStatic => static r | OwnEphemeral => ephemeral r | PeerStatic => b | PeerEphemeral => a end).
  assert (Atoms : forall k, is_atom sc k = true ->
                            value r k = val (atom_of k) /\ is_key before (atom_of k)).
  { unfold is_key. intros [] K; simpl; auto. destruct (Ha K); auto. }
  assert (Affine : forall x, knows_point p t x -> is_affine sc atom_of x).
  { assert (P : forall k, is_secret sc k = true -> ~ is_public t (atom_of k)).
    { intros k K. apply andb_prop in K as [U K]. destruct (Atoms k K) as [Val Key].
      apply (unleaked_is_private p); eauto. destruct Key; [left|right]; auto. }
    intros x K j k J Ks. eapply point_is_affine; eauto. }
  destruct (some_case_applies r sc) as (c & Possible & Faithful & Value).
  - eauto using static_not_ephemeral.
  - rewrite Peer. eauto using static_not_ephemeral.
  - intros H Same. destruct (Hid H) as [Z _]. rewrite Same, d_same in Z. now apply one_not_zero.
  - intros H. destruct (Ha H) as [? ->]. rewrite Peer.
    split; apply not_eq_sym; eauto using static_not_ephemeral.
  - rewrite forallb_forall in Check. specialize (Check c). rewrite Possible in Check.
    apply (check_case_sound p before r sc c atom_of) with (proofs := proofs); eauto using point_grows.
    + apply Check. destruct c as [[] []]; simpl; tauto.
    + apply Forall_app in Known as [_ Known]. eapply Forall_impl; eauto.
Qed.

Lemma binds_sound n r other :
  binds p n = true -> session_key p r = session_key p other -> named r n = named other n.
Proof.
  intros B. apply existsb_exists in B as (m & I & E).
  assert (m = n) as -> by (destruct m, n; easy). unfold session_key.
  induction (bound p) as [|m ms IH]; [easy|]. intros [= H Hs]. destruct I as [->|]; auto.
Qed.

Lemma binds_all_sound r other :
  binds_all p = true -> session_key p r = session_key p other -> same_view r other.
Proof.
  unfold binds_all. rewrite forallb_forall. intros B K n.
  apply binds_sound; auto. apply B. destruct n; simpl; tauto.
Qed.

Lemma covered_earlier th r before t :
  incl before t -> is_covered th r before t -> is_covered th r before before.
Proof.
  intros I [P L X R H Rev]. split; auto.
  - intros k a E. specialize (L k a E). destruct (leaks th k); auto.
  - intros E N. apply (X E); auto.
  - intros E o O. apply (R E); auto.
Qed.

Lemma covered_is_hidden th (r : run) before kept honest :
  is_valid p before -> is_derived p before r -> is_covered th r before before ->
  is_hidden (scenario_of p (side r) th kept honest) = true ->
  ignores before (ephemeral r) (received r).
Proof.
  intros V [R _] [_ L X Own _ _] H. simpl in H.
  rewrite !andb_true_iff, orb_true_iff, !negb_true_iff in H. destruct H as (((C & N) & ?) & ?).
  apply (hidden_is_late p); auto.
  - destruct C; auto. destruct (side r); easy || auto.
  - specialize (L OwnEphemeral _ eq_refl). simpl in L. now destruct (own_ephemeral th).
Qed.

Lemma only_by_algebra th r before t :
  is_covered th r before t -> reveals th = false \/ binds_all p = true ->
  knows_key p t r -> Forall (knows_point p t) (session_key p r).
Proof.
  intros C B [|(other & R & K)]; auto. destruct (allowed_reveals _ _ _ _ C _ R) as [? N].
  destruct B; [congruence|]. destruct N. now apply binds_all_sound.
Qed.

Lemma check_agreement_sound victim th proofs :
  check_agreement p victim th proofs = true -> agreement_holds p victim th.
Proof.
  unfold check_agreement. destruct (binds_all p) eqn:B; [|easy].
  intros Check before r m ([(D & _ & _ & Tag) V] & <- & C).
  destruct Tag as [K|(sender & ? & ? & ?)]; [exfalso | exists sender; auto using binds_all_sound].
  destruct (honest_peer _ _ _ _ C) as (b & ? & ?).
  apply (check_scenario_sound before before r _ proofs b Check);
    eauto using incl_refl, covered_is_hidden, only_by_algebra.
  - apply C.
  - intros k a U E. pose proof (allowed_leaks _ _ _ _ C k a E). simpl in U. now destruct (leaks th k).
Qed.

Lemma check_secrecy_sound victim th proofs :
  check_secrecy p victim th proofs = true -> secrecy p victim th.
Proof.
  unfold check_secrecy. destruct (_ || _) eqn:B; [|easy]. rewrite orb_true_iff, negb_true_iff in B.
  intros Check later before r m (V & <- & C). set (t := later ++ _) in *. intros K.
  assert (I : incl before t) by (unfold t; auto with datatypes).
  pose proof (valid_suffix _ _ _ V) as [M Vb]. pose proof (covered_earlier _ _ _ _ I C) as Cb.
  assert (D : is_derived p before r) by (unfold takes_key in M; destruct (side r); apply M).
  assert (Safe : forall honest,
    check_scenario p (side r) (scenario_of p (side r) th never_leaks honest) proofs = true ->
    (honest = true -> exists a, In (Ephemeral a) before /\ received r = val a) -> False).
  { intros honest H Hon. destruct (honest_peer _ _ _ _ C) as (b & ? & ?).
    apply (check_scenario_sound before t r _ proofs b H);
      eauto using covered_is_hidden, only_by_algebra.
    intros k a U E. pose proof (allowed_leaks _ _ _ _ C k a E). simpl in U. now destruct (leaks th k). }
  destruct (check_scenario _ _ _ _) eqn:Direct in Check; [apply (Safe _ Direct), C|].
  unfold takes_key in M. destruct (side r) eqn:Side; [easy|]. cbn [is_p1 negb] in Check.
  destruct (check_agreement _ _ _ _) eqn:Auth; [|easy]. apply (Safe _ Check). intros _.
  destruct (check_agreement_sound _ _ _ Auth before r m (conj (conj M Vb) (conj Side Cb)))
    as (sender & S & Other & View & _).
  destruct (past _ _ _ Vb S) as (u & Vu & Iu & Du & _). exists (ephemeral sender). split.
  - apply Iu, (started_keys p); eauto using derived_started.
  - specialize (View E1). unfold named in View. rewrite Side in *. now destruct (side sender).
Qed.

Lemma check_unique_key_sound victim : check_unique_key p victim = true -> unique_key p victim.
Proof.
  intros B t r other (V & _ & D & S & So & Own & K). apply Own; eauto using derived_started.
  apply val_injective. pose proof (binds_sound _ _ _ B K) as E. unfold named in E.
  rewrite S, So in E. now destruct victim.
Qed.

Lemma check_sound g proofs : check p (g, proofs) = true -> holds_in p g.
Proof.
  destruct g; cbn [check holds_in]; rewrite ?andb_true_iff, ?negb_true_iff.
  - apply check_secrecy_sound.
  - apply check_agreement_sound.
  - intuition eauto using check_agreement_sound, check_unique_key_sound.
  - apply check_unique_key_sound.
  - intros [? ?] r other K. auto using binds_sound.
Qed.

End Soundness.
