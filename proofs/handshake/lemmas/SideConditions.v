(** For every valid script: a party encrypts by the rules, and honest runs complete. *)
From Mirrorball.Handshake Require Export Views.

Definition is_mix (o : op) : bool := match o with MixDH _ _ | MixPsk _ => true | _ => false end.

Lemma transport_is_inert test ts ops :
  all_transport ts -> (forall r, test (transport r) = false) ->
  existsb test (ts ++ ops) = existsb test ops.
Proof. intros All Inert. induction All as [|? ? [r ->]]; cbn; now rewrite ?Inert. Qed.

Section Valid.
  Variable sc : script.
  Hypothesis Valid : valid sc = true.

  Lemma encrypts_by_the_rules s past o v :
    sane sc s ((o, v) :: past) -> sends s o -> is_encrypted o = true ->
    may_encrypt (plays s) (map fst past) = true.
  Proof.
    intros Sane (c & p & ->) Enc. destruct p; try easy.
    destruct (due_cases _ Valid _ _ _ _ Sane) as [[Plain _]|(r & ts & [= <- ->] & May & All & ->)].
    - apply (due_follows _ Valid) in Sane; auto.
      destruct c as [[]| |]; auto; try easy; now apply andb_prop in Sane.
    - unfold may_encrypt. rewrite !(transport_is_inert _ _ _ All) by easy.
      pose proof Valid as [_ Rules]%andb_prop. rewrite forallb_forall in Rules.
      specialize (Rules (plays s)). rewrite May in Rules. apply Rules. destruct (plays s); cbn; auto.
  Qed.

  Lemma dh_needs_key s past r own remote :
    sane sc s past -> existsb (mixes r own remote) (map fst past) = true ->
    existsb (carries r own) (map fst past) = true.
  Proof.
    induction past as [|[o v] past IH]; [easy|]. intros Sane [M|M]%orb_prop; apply orb_true_iff; right.
    - destruct o as [| |a b|]; try easy.
      apply (due_follows _ Valid) in Sane as [[A B]%andb_prop _]%andb_prop; auto.
      now destruct r, a, b, own, remote.
    - apply IH; auto. apply Sane.
  Qed.

  Lemma mixing_needs_ephemeral s past r :
    sane sc s past -> may_encrypt r (map fst past) = true ->
    existsb is_mix (map fst past) = true -> existsb (carries r E) (map fst past) = true.
  Proof.
    intros Sane [[SE SS]%andb_prop Psk]%andb_prop (o & I & Mix)%existsb_exists.
    rewrite implb_true_iff in SE, SS, Psk.
    assert (forall test, test o = true -> existsb test (map fst past) = true) as Has.
    { intros test T. apply existsb_exists. eauto. }
    destruct o as [| |a b|]; try easy; auto.
    assert (exists own remote, mixes r own remote (MixDH a b) = true) as (own & remote & M%Has).
    { destruct r; [exists a, b|exists b, a]; now destruct a, b. }
    destruct own; [|destruct remote; [apply SE in M|apply SS in M]];
      exact (dh_needs_key _ _ _ _ _ Sane M).
  Qed.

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

    (** A key, or else a payload that nobody can guess. *)
    Definition honest_value (r : role) (c : content) (past : view) : term :=
      match c with
      | Its k => public_key (own_key (at_role r) k)
      | _ => Secret (at_role r) (length past)
      end.

    Lemma field_is_delivered tr past r c p :
      let o := Field r c p in let v := honest_value r c past in
      in_step tr past -> is_due sc past o ->
      in_step (Step (at_role (peer r)) past o v :: Step (at_role r) past o v :: tr) ((o, v) :: past).
    Proof.
      intros o v Both Due. apply both_step; auto.
      - destruct c; [apply (sends_key tr (at_role r))|..]; apply (sends_payload tr (at_role r)); auto; easy.
      - apply accepts; [exists c, p; cbn; now rewrite peer_peer|].
        eapply overhears; [now left|now exists c, p].
    Qed.

    Lemma due_is_possible tr past o :
      in_step tr past -> is_due sc past o ->
      (is_transport o = false -> may_follow (map fst past) o = true) ->
      exists tr' v, in_step tr' ((o, v) :: past).
    Proof.
      intros Both Due Follows.
      enough (exists v tr', in_step tr' ((o, v) :: past)) as (? & ? & ?) by eauto.
      destruct o as [|r c p|i j|].
      - exists (Public 0). eexists. apply (both_step tr _ _ _ Initiator); auto; repeat constructor.
      - do 2 eexists. apply field_is_delivered; eauto.
      - destruct (andb_prop _ _ (Follows eq_refl)) as [[[ti I]%key_of_some [tj J]%key_of_some]%andb_prop _].
        assert (forall r, sane sc (at_role r) past) as Sane.
        { intros r. destruct Both as (Run & _ & <-%(fun V => V r)). now apply sane_view. }
        pose proof (own_key_in _ Valid _ _ _ _ (Sane Initiator) I) as ->.
        pose proof (own_key_in _ Valid _ _ _ _ (Sane Responder) J) as ->.
        do 2 eexists. apply (both_step tr _ _ _ Initiator); auto.
        + apply (uses_dh _ (at_role Initiator) _ i j _ J).
        + rewrite dh_commutes. apply (uses_dh _ (at_role Responder) _ j i _ I).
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
      destruct (due_is_possible tr past o Both Due) as (tr' & v & Both'); [|now exists tr', ((o, v) :: past)].
      intros Plain. red in Due. destruct (nth_error (handshake sc) _) eqn:N; [|now destruct Due as (? & _ & ->)].
      subst o0. apply nth_error_split in N as (first & last & Is & L).
      rewrite Is, <- app_assoc in Eq. apply (f_equal (firstn (length past))) in Eq.
      rewrite !firstn_app, rev_length, map_length, L, Nat.sub_diag, !firstn_O, !app_nil_r, !firstn_all2 in Eq
        by (rewrite ?rev_length, ?map_length, ?L; apply le_n).
      apply (follows_in_handshake _ Valid (rev last)).
      rewrite Is, Eq, rev_app_distr, rev_involutive. cbn. now rewrite <- app_assoc.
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
