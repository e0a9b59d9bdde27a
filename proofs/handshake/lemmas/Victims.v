(** An honest run meets the premises of every goal that the checker accepts. *)
From Mirrorball.Handshake Require Export SideConditions Checker.

Section Valid.
  Context {cs : construction}.
  Variable sc : script.
  Hypothesis Valid : valid sc = true.

  Lemma quiet_scenario after before s past o v g other :
    (forall k, ~ In (Leak k) (after ++ Step s past o v :: before)) ->
    sane sc other past -> plays other = peer (plays s) ->
    (after_transport g = true -> In (transport (peer (plays s))) (map fst past)) ->
    scenario after before s past o v g.
  Proof.
    intros Quiet Sane Role Had.
    assert (forall w k, guarded after before s past o v w k) as Guarded.
    { intros [] k; cbn; auto. intros I. apply (Quiet k), in_or_app. now do 2 right. }
    split; auto; rewrite <- Role.
    - intros t ->%(own_key_in _ Valid _ _ _ _ Sane). eexists. split; auto. now exists 0.
    - intros _ t ->%(own_key_in _ Valid _ _ _ _ Sane). exists other. split; auto. now exists 0.
  Qed.

  (** The honest run stops at the goal's field, which comes after [done]. *)
  Lemma arises_after g r c p senders done rest :
    field g = Field r c p -> Forall (fun r => may_send sc r = true) senders ->
    handshake sc ++ map transport senders = done ++ field g :: rest ->
    (after_transport g = true -> In (transport (peer (victim_role (asks g) r))) done) ->
    can_arise sc g.
  Proof.
    intros Is May Eq Had. unfold can_arise. rewrite Is in *.
    destruct (prefix_is_possible sc Valid 0 1 senders May _ _ Eq) as (tr & past & Both & <-).
    pose proof (field_is_delivered sc 0 1 tr past r c p Both (next_is_due _ _ _ _ _ May Eq))
      as (Run & Quiet & _).
    set (v := honest_value 0 1 r c past) in *.
    set (party := fun r : role => Session (if r then 0 else 1) r 0).
    assert (forall r, sane sc (party r) past) as Sane.
    { intros x. destruct Both as (Earlier & _ & Views). rewrite <- (Views x). now apply sane_view. }
    rewrite <- in_rev in Had.
    assert (receives (party (peer r)) (Field r c p)) by (exists c, p; cbn; now rewrite peer_peer).
    assert (sends (party r) (Field r c p)) by now exists c, p.
    destruct (asks g); [eexists [_], _, (party r)|eexists [], _, (party (peer r))..]; exists past, v;
      (split; [exact Run|split; [eapply quiet_scenario; [exact Quiet|apply Sane|reflexivity|exact Had]|]]);
      now destruct c.
  Qed.

  Theorem goal_in_script_can_arise g : is_in_script sc g = true -> can_arise sc g.
  Proof.
    unfold is_in_script. destruct (field g) as [|r c p| |] eqn:Is; try easy.
    assert ((if in_dec op_eq_dec (Field r c p) (handshake sc) then true else false)
            && negb (after_transport g) = true -> can_arise sc g) as InHandshake.
    { destruct (in_dec _ _ _) as [(done & rest & Split)%in_split|]; [|easy]. intros Not%negb_true_iff.
      apply (arises_after g r c p [] done rest); auto; [|congruence].
      now rewrite Is, <- Split, app_nil_r. }
    destruct c, p; auto. intros [May MayPeer]%andb_prop.
    set (other := peer (victim_role (asks g) r)) in *. destruct (after_transport g) eqn:Waits.
    - apply (arises_after g r _ _ [other; r] (handshake sc ++ [transport other]) [] Is); auto using in_elt.
      now rewrite Is, <- app_assoc.
    - apply (arises_after g r _ _ [r] (handshake sc) [] Is); auto; [now rewrite Is|congruence].
  Qed.

  Theorem accepted_goal_can_arise g : check sc g = true -> can_arise sc g.
  Proof. intros [In _]%andb_prop. now apply goal_in_script_can_arise. Qed.
End Valid.
