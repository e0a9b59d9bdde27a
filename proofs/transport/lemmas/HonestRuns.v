(** Honest parties can go through any orderly log, and such a run meets a goal's scenario. *)
From Coq Require Import Lia.
From Mirrorball.Transport Require Export Seeds Breaks.

Section Honest.
  Context {ch : channel}.
  Hypothesis IsValid : is_valid = true.
  Variables a b : nat.
  Notation at_role := (party a b).

  Lemma handshakes_in_step tr h wanted : handshakes (in_step_after a b (map Handshake tr) h wanted) = tr.
  Proof. induction wanted; cbn; auto using handshakes_map. Qed.

  Lemma log_in_step tr h wanted r : log_of (at_role r) (in_step_after a b (map Handshake tr) h wanted) = wanted.
  Proof.
    destruct wanted as [|act past]; cbn [in_step_after log_of]; [now induction tr|].
    do 2 (destruct (session_eq_dec _ _); auto). now destruct r, act as [[] ? ?| |].
  Qed.

  Lemma act_in_step tr h wanted s h' past act :
    In (Does s h' past act) (in_step_after a b (map Handshake tr) h wanted) ->
    h' = h /\ exists later, wanted = later ++ act :: past.
  Proof.
    induction wanted as [|x rest IH]; [now intros (? & ? & _)%in_map_iff|].
    intros [[= _ <- <- <-]|[[= _ <- <- <-]|[-> [later ->]]%IH]]; split; auto;
      [now exists []|now exists []|now exists (x :: later)].
  Qed.

  Lemma takes_next is_sending earlier : takes_nonce is_sending earlier (next_nonce earlier).
  Proof. unfold takes_nonce, is_fresh. rewrite Nat.leb_refl. now destruct its_mode, is_sending. Qed.

  Lemma has_been_rekeyed h past : In (Rekey Initiator) past -> ~ holds_the_handshake h past.
  Proof.
    intros (later & rest & ->)%in_split [_ None]. pose proof (rekeys_grow h h later (Rekey Initiator :: rest) Initiator) as More.
    rewrite None in More. unfold rekeys in More. cbn in More. unfold lane in More. now destruct is_half_duplex.
  Qed.

  Lemma handshake_only_is_valid : valid handshake_only = true.
  Proof. pose proof (script_is_valid IsValid) as [Formed _]%andb_prop. unfold valid. cbn. now rewrite Formed. Qed.

  Lemma handshakes_alone tr : run handshake_only tr -> channel_run (map Handshake tr).
  Proof.
    induction tr as [|e tr IH]; constructor; [now apply IH, (run_earlier _ [e])|now rewrite handshakes_map].
  Qed.

  Theorem valid_can_talk : can_talk a b.
  Proof.
    destruct (valid_honest_runs_complete _ handshake_only_is_valid a b [] (Forall_nil _)) as (tr & Run & Quiet & Same & Ops).
    set (h := view_of (Session a Initiator 0) tr) in *.
    assert (forall r, view_of (at_role r) tr = h) as Views by now intros [].
    assert (is_finished h) as Done.
    { red. cbn in Ops. rewrite app_nil_r in Ops. now rewrite <- Ops, rev_involutive. }
    exists tr, h. repeat split; auto.
    assert (forall tl r past act, channel_run tl -> handshakes tl = tr -> log_of (at_role r) tl = past ->
              may_do tl (at_role r) h past act -> channel_run (Does (at_role r) h past act :: tl)) as Acts.
    { intros tl r past act R <- <-. revert Done. rewrite <- (Views r). now apply acts. }
    induction wanted as [|act past IH]; cbn [in_step_after].
    - intros _. now apply handshakes_alone.
    - intros Orderly. assert (is_orderly a b past) as Earlier%IH by (destruct act; apply Orderly).
      apply Acts; [apply Acts|..]; cbn [handshakes log_of]; auto using handshakes_in_step, log_in_step.
      + destruct act as [r n p|l|]; cbn in Orderly.
        * destruct Orderly as (May & -> & -> & _). apply (sends_message _ (at_role r)); auto using takes_next.
        * destruct Orderly as [-> _]. constructor.
        * constructor. now intros ?%has_been_rekeyed.
      + destruct (session_eq_dec _ _) as [[= _ Is%peer_neq]|]; [easy|apply log_in_step].
      + destruct act as [r n p|l|]; cbn in Orderly.
        * destruct Orderly as (May & -> & -> & _).
          apply accepts_message; auto using takes_next; [now destruct r|].
          left. exists (at_role r), past, h. eexists. split; [now left|reflexivity].
        * destruct Orderly as [-> _]. constructor.
        * constructor. now intros ?%has_been_rekeyed.
  Qed.

  Lemma honest_scenario tr h r o g :
    run its_script tr -> (forall k, ~ In (Leak k) tr) -> (forall r, view_of (at_role r) tr = h) ->
    scenario [] tr (at_role r) h o (Public 0) (of_handshake g).
  Proof.
    intros Run Quiet Views.
    apply (quiet_scenario _ (script_is_valid IsValid) _ _ _ _ _ _ _ (at_role (peer r))); try easy.
    - now intros k [|I%Quiet].
    - rewrite <- (Views r). now apply sane_view.
    - rewrite <- (Views (peer r)). now apply sane_view.
  Qed.

  Lemma all_act tr h later act past r :
    exists after before, handshakes after = [] /\ handshakes before = tr
      /\ in_step_after a b (map Handshake tr) h (later ++ act :: past)
         = after ++ Does (at_role r) h past act :: before.
  Proof.
    induction later as [|x later (after & before & None & All & Is)]; cbn [app in_step_after].
    - set (first := match act with Message r _ _ => r | _ => Initiator end).
      destruct (role_cases r first) as [->| ->]; [eexists [_], _|eexists [], _];
        (split; [|split; [|reflexivity]]); cbn; auto using handshakes_in_step.
    - rewrite Is. eexists (_ :: _ :: after), before. now split; [|split; [|reflexivity]].
  Qed.

  Lemma orderly_turns wanted r1 r2 n p1 p2 : is_orderly a b wanted ->
    In (Message r1 n p1) wanted -> In (Message r2 n p2) wanted -> lane r1 = lane r2 -> r1 = r2.
  Proof.
    intros Orderly I1 I2 Lane. induction wanted as [|act past IH]; [easy|].
    destruct I1 as [->|I1], I2 as [Is|I2]; [congruence| |subst act|apply IH; auto; destruct act; apply Orderly];
      destruct Orderly as (_ & N & _); [apply nonce_in, below_next in I2|apply nonce_in, below_next in I1];
      unfold nonces, messages_in, is_message in *; rewrite Lane in *; lia.
  Qed.

  (** Either party, at any message of an orderly log whose leaks the goal permits, is a victim. *)
  Lemma honest_victim g victim later r n p past :
    let wanted := later ++ Message r n p :: past in
    is_orderly a b wanted ->
    (forall h l rest, wanted = l ++ Exposure :: rest -> may_expose h past r n p (state_leaks g) h rest) ->
    (after_transport (about g) = true -> exists n' p', In (Message (peer victim) n' p') past) ->
    exists after before h,
      let tl := after ++ Does (at_role victim) h past (Message r n p) :: before in
      channel_run tl /\ channel_scenario after before (at_role victim) h past r n p g
      /\ forall l act rest r', wanted = l ++ act :: rest -> In (Does (at_role r') h rest act) tl.
  Proof.
    intros wanted Orderly Leaks Had. destruct valid_can_talk as (tr & h & Quiet & Views & Done & Runs).
    pose proof (handshakes_run _ (Runs [] I)) as Run. cbn in Run. rewrite handshakes_map in Run.
    destruct (all_act tr h later (Message r n p) past victim) as (after & before & None & All & Is).
    exists after, before, h. cbn zeta. split; [rewrite <- Is; auto|split].
    - split; rewrite <- ?Is; auto.
      + rewrite None, All. now apply honest_scenario.
      + intros s' h' past' [-> [l Eq]]%act_in_step _. eauto.
      + intros _ s1 h1 past1 r1 p1 s2 h2 past2 r2 p2 place [_ [l1 E1]]%act_in_step _ [_ [l2 E2]]%act_in_step _.
        apply (orderly_turns wanted _ _ place p1 p2); auto; unfold wanted; [rewrite E1|rewrite E2]; apply in_elt.
    - intros l act rest r' Eq. rewrite <- Is. fold wanted. rewrite Eq.
      destruct (all_act tr h l act rest r') as (? & ? & _ & _ & ->). apply in_elt.
  Qed.
End Honest.
