(** Once a secret has gone into the chaining key, no key and nonce encrypt twice.

    This is what Noise's validity rules are for: the sender's own ephemeral is in the key, in a way
    that no other session in its role can repeat. *)
From Coq Require Import Lia.
From Mirrorball.Handshake Require Import SideConditions.
From Mirrorball.Noise Require Export Nonces.

Lemma insert_length k ks : length (insert k ks) = 1 + length ks.
Proof. induction ks; cbn [insert]; [|destruct (precedes _ _)]; cbn; auto. Qed.

Lemma dh_inverts k point u w :
  dh k point = dh u (public_key w) -> k = u /\ encodes point w \/ k = w /\ encodes point u.
Proof.
  destruct point as [| | | | |base ks n| | |]; cbn [dh public_key]; try easy;
    try (cbn [insert]; now destruct (precedes _ _)).
  change [w] with (insert w []). intros Same.
  assert (base = Generator /\ insert k ks = insert u (insert w [])) as [-> Keys] by (split; congruence).
  pose proof (f_equal (@length _) Keys) as L. rewrite !insert_length in L.
  destruct ks as [|j []]; try easy. cbn [insert] in Keys. unfold encodes.
  destruct (precedes (rank k) _), (precedes (rank u) _); injection Keys as -> ->; eauto.
Qed.

Lemma mixes_spec r own remote o : mixes r own remote o = true <-> o = dh_at r own remote.
Proof.
  split; [|intros ->; now destruct r, own, remote].
  destruct o as [| |[] []|]; try easy; now destruct r, own, remote.
Qed.

Section Valid.
  Variable sc : script.
  Hypothesis Valid : valid sc = true.
  Notation mode := (existsb is_psk (handshake sc)).
  Notation material := (key_material mode).
  Let cs := noise sc.
  Local Existing Instance cs.

  Lemma dh_in s past own remote t :
    sane sc s past -> In (dh_at (plays s) own remote, t) past ->
    exists point, key_of (peer (plays s)) remote past = Some point /\ t = dh (own_key s own) point.
  Proof. intros Sane F%(fits_in _ Valid _ _ _ _ Sane). unfold fits in F. now destruct (plays s). Qed.

  Lemma psk_sets_mode s past i t : sane sc s past -> In (MixPsk i, t) past -> mode = true.
  Proof.
    intros Sane (l & earlier & ->)%in_split. apply sane_suffix in Sane as (Due & _). red in Due.
    destruct (nth_error _ _) eqn:N; [subst|now destruct Due as (? & _ & ?)].
    apply existsb_exists. eauto using nth_error_In.
  Qed.

  Definition foreign_to (r : role) (k : key) : Prop := forall s, k = Ephemeral s -> plays s <> r.

  Lemma belongs_is_foreign r which k : belongs (peer r) which k -> foreign_to r k.
  Proof.
    destruct which; [intros (s & -> & Role) s' [= <-]; rewrite Role; auto using peer_neq|].
    now intros [p ->].
  Qed.

  (** The secret DH, seen from either role. *)
  Lemma dh_from tr r x t : secret_input tr x t -> is_psk x = false ->
    exists own remote u w, x = dh_at r own remote /\ t = dh u (public_key w)
      /\ belongs r own u /\ belongs (peer r) remote w.
  Proof.
    destruct 1 as [|r' own remote u w U W]; [easy|]. intros _.
    destruct r, r'; try (now exists own, remote, u, w); exists remote, own, w, u; now rewrite dh_commutes.
  Qed.

  (** Rule 4 of Noise 7.3 puts the sender's ephemeral beside any secret DH. *)
  Lemma has_own_dh tr s past x t :
    sane sc s past -> may_encrypt (plays s) (map fst past) = true ->
    In (x, t) past -> secret_input tr x t -> is_psk x = false ->
    exists remote k, foreign_to (plays s) k
      /\ In (dh_at (plays s) E remote, dh (Ephemeral s) (public_key k)) past.
  Proof.
    intros Sane [[SE SS]%andb_prop _]%andb_prop I Secret Plain. rewrite implb_true_iff in SE, SS.
    destruct (dh_from _ (plays s) _ _ Secret Plain) as (own & remote & u & w & -> & -> & U & W%belongs_is_foreign).
    destruct (dh_in _ _ _ _ _ Sane I) as (point & K & Is). symmetry in Is.
    apply dh_inverts in Is. exists remote. destruct own.
    - destruct Is as [[<- _]|[Is _]]; [eauto|now destruct (W s)].
    - assert (exists k, foreign_to (plays s) k /\ encodes point k) as (k & Foreign & [n ->]).
      { destruct U as [p ->], Is as [[_ Is]|[_ Is]]; eauto. now exists (Static p). }
      assert (existsb (mixes (plays s) E remote) (map fst past) = true) as (y & t & J & ->%mixes_spec)%existsb_ops.
      { destruct remote; [apply SE|apply SS]; apply existsb_ops; do 2 eexists; rewrite mixes_spec; eauto. }
      destruct (dh_in _ _ _ _ _ Sane J) as (point & K' & ->). rewrite K in K'. injection K' as <-.
      now exists k.
  Qed.

  Lemma same_sender tr s past s' past' :
    sane sc s past -> sane sc s' past' -> plays s' = plays s -> material past = material past' ->
    may_encrypt (plays s) (map fst past) = true -> protected tr past -> s = s'.
  Proof.
    intros Sane Sane' Role Same May (x & t & I & Secret).
    assert (forall e, In e past -> is_key_material mode (fst e) = true -> In e past') as Shared.
    { intros e J K. apply (material_in mode). rewrite <- Same. now apply filter_In. }
    destruct (is_psk x) eqn:Psk.
    - apply andb_prop in May as [_ Rule]. rewrite implb_true_iff in Rule.
      assert (existsb (carries (plays s) E) (map fst past) = true) as [e K]%key_of_some
        by (apply Rule, existsb_ops; eauto).
      pose proof (own_key_in _ Valid _ _ _ _ Sane K) as ->. apply key_of_in in K as [p J%Shared].
      + apply (fits_in _ Valid _ _ _ _ Sane') in J. now injection J.
      + destruct x; try easy. eapply (psk_sets_mode s); eauto.
    - destruct (has_own_dh _ _ _ _ _ Sane May I Secret Psk) as (remote & k & Foreign & J%Shared);
        [|now destruct (plays s)].
      rewrite <- Role in J. destruct (dh_in _ _ _ _ _ Sane' J) as (point & _ & Is). symmetry in Is.
      apply dh_inverts in Is as [[[= ->] _]|[Is _]]; [easy|now destruct (Foreign s')].
  Qed.

  Lemma protected_alike tr past past' :
    material past = material past' -> protected tr past -> protected tr past'.
  Proof.
    intros Same (x & t & I & Secret). exists x, t. split; auto.
    apply (material_in mode). rewrite <- Same. apply filter_In. split; auto. now destruct Secret as [|[]].
  Qed.

  Lemma same_step tr s past past' o v v' :
    run sc tr -> In (Step s past o v) tr -> In (Step s past' o v') tr ->
    length (history o past) = length (history o past') -> (o, v) :: past = (o, v') :: past'.
  Proof.
    intros Run [l V]%(step_in_view _ _ _ _ _ _ Run) [l' V']%(step_in_view _ _ _ _ _ _ Run) L.
    assert (bears_on o o = true) as Own by now destruct o as [|[] [] ?| |].
    rewrite V in V'. apply app_eq_app in V' as ([|e more] & [[_ Eq]|[_ Eq]]); auto;
      injection Eq as _ ->; unfold history in L; rewrite filter_app, app_length in L;
      cbn [filter fst] in L; rewrite Own in L; cbn in L; lia.
  Qed.

  Theorem encrypts_once tr s past o v s' past' o' v' :
    run sc tr -> protected tr past ->
    In (Step s past o v) tr -> sends s o -> is_encrypted o = true ->
    In (Step s' past' o' v') tr -> sends s' o' -> is_encrypted o' = true ->
    key_for o past = key_for o' past' -> Step s past o v = Step s' past' o' v'.
  Proof.
    intros Run Protected I Sends Enc I' Sends' Enc' Same.
    pose proof (sane_step _ _ _ _ _ _ Run I) as Sane. pose proof (sane_step _ _ _ _ _ _ Run I') as Sane'.
    destruct (key_injective _ _ Valid _ _ _ _ _ _ _ _ Sane Sane' Enc Enc' Same) as (<- & Material & Ops).
    assert (s = s') as <-.
    { apply (same_sender tr s past s' past'); eauto using encrypts_by_the_rules;
        [apply Sane|apply Sane'|]. destruct Sends as (? & ? & ?), Sends' as (? & ? & ?). congruence. }
    apply (f_equal (@length _)) in Ops. rewrite !map_length in Ops.
    now injection (same_step _ _ _ _ _ _ _ Run I I' Ops) as -> ->.
  Qed.

  Theorem noise_hides_keys : hides_keys sc.
  Proof.
    intros tr s x t past Run Sane Enc Protected O%(knows_origin _ _ _ Run).
    assert (exists i n, key_for x past = Derived 0 (chaining_key mode past) i n) as (i & n & Is)
      by (destruct x as [|? [] ?| |]; cbn; eauto).
    rewrite Is in O. destruct O as [|[O|Twice]]; [easy|..].
    - destruct Protected as (y & u & I & Secret). apply (secret_has_no_origin _ _ _ Secret).
      assert (In (y, u) (material past)) as J by (apply filter_In; now destruct Secret as [|[]]).
      unfold chaining_key in O. clear Is. induction (material past) as [|e l IH]; [easy|].
      destruct O, J as [->|]; auto.
    - rewrite <- Is in Twice.
      destruct Twice as (a & p & o & v & b & q & o' & v' & I & Sends & E1 & K1 & I' & Sends' & E2 & K2 & Differ).
      enough (Step a p o v = Step b q o' v') by congruence.
      apply (encrypts_once tr); auto; [|congruence]. apply (protected_alike _ past); auto. symmetry.
      eapply (key_injective _ _ Valid) in K1; eauto using sane_step. tauto.
  Qed.
End Valid.
