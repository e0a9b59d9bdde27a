(** The breaks that a goal permits can be added to any run of a mode. *)
From Mirrorball.Handshake Require Export Victims.
From Mirrorball.Transport Require Export Logs.

Lemma handshakes_map tr : handshakes (map Handshake tr) = tr.
Proof. induction tr; cbn; congruence. Qed.

Lemma log_from_handshakes s tl tr : log_of s (tl ++ map Handshake tr) = log_of s tl.
Proof. induction tl as [|[] tl IH]; cbn; [induction tr| |rewrite IH]; auto. Qed.

Section Breaks.
  Context {ch : channel}.

  Lemma may_do_more tl tl' s h past a : incl tl tl' -> may_do tl s h past a -> may_do tl' s h past a.
  Proof.
    intros Incl. assert (forall p, has_payload tl p -> has_payload tl' p) as Payload.
    { destruct 1; eauto using has_known, decrypts, sealed_more, has_key_more. }
    destruct 1 as [n p ? ? Choice|r n p ? ? ? Got| |]; constructor; eauto using knows_more, handshakes_incl.
    - destruct Choice; auto.
    - destruct Got as [(s' & past' & Sent)|[]]; [left|right]; eauto using sealed_more, has_key_more.
  Qed.

  Lemma leaks_follow_in_mode ks tl : channel_run tl -> channel_run (map Handshake (map Leak ks) ++ tl).
  Proof. induction ks; cbn; auto using shakes, reveals, only_handshakes. Qed.

  Lemma leaks_precede_in_mode ks tl : channel_run tl -> channel_run (tl ++ map Handshake (map Leak ks)).
  Proof.
    induction 1 as [|tl e _ IH Run|tl s a h _ IH Done May]; cbn.
    - rewrite <- app_nil_r. apply leaks_follow_in_mode, starts.
    - apply shakes; auto. rewrite handshakes_app, handshakes_map. now apply (leaks_precede _ _ (e :: _)).
    - pose proof (acts _ s a IH) as Acts.
      rewrite handshakes_app, handshakes_map, view_from_leaks, log_from_handshakes in Acts.
      apply Acts; auto. apply (may_do_more tl); auto using incl_appl, incl_refl.
  Qed.

  Lemma victim_with_breaks g after before s h past r n p past' :
    let tl := after ++ Does s h past (Message r n p) :: before in
    channel_run tl -> channel_scenario after before s h past r n p g -> In (Does s h past' Exposure) tl ->
    (plays s = r -> p = Fresh s (length past)) -> has_a_victim g r (plays s).
  Proof.
    intros tl Run [[Keys Breaks]%scenario_with_breaks States Had Turns] Exposed Stake.
    set (late := map Handshake (breaks Late (permits (about g)))).
    set (early := map Handshake (breaks Early (permits (about g)))).
    assert ((late ++ after) ++ Does s h past (Message r n p) :: before ++ early = late ++ tl ++ early) as Is
      by (unfold tl; now rewrite <- !app_assoc).
    assert (forall s h past a, In (Does s h past a) (late ++ tl ++ early) -> In (Does s h past a) tl) as Old.
    { now intros ? ? ? ? [(? & ? & _)%in_map_iff|[|(? & ? & _)%in_map_iff]%in_app_or]%in_app_or. }
    exists (late ++ after), (before ++ early), s, h, past, n, p, past'. cbn zeta. rewrite Is.
    split; [now apply leaks_follow_in_mode, leaks_precede_in_mode|].
    split; [split; rewrite ?Is|repeat split]; auto using in_or_app;
      try (unfold late, early; now rewrite !handshakes_app, !handshakes_map).
    - intros ? ? ? I%Old. revert I. apply States.
    - intros Takes s1 h1 past1 r1 p1 s2 h2 past2 r2 p2 place I1%Old S1 I2%Old. eapply Turns; eauto.
  Qed.
End Breaks.
