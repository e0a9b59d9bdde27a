(** What is true of a session's log in any run. *)
From Coq Require Import Lia.
From Mirrorball.Handshake Require Export Soundness.
From Mirrorball.Transport Require Export Claims Windows.

Lemma handshakes_app a b : handshakes (a ++ b) = handshakes a ++ handshakes b.
Proof. induction a as [|[] a IH]; cbn; congruence. Qed.

Lemma in_handshakes e tl : In e (handshakes tl) <-> In (Handshake e) tl.
Proof. induction tl as [|[] tl IH]; cbn; intuition congruence. Qed.

Lemma other_role r r' : r <> r' -> r = peer r'.
Proof. now destruct r, r'. Qed.

Section Logs.
  Context {ch : channel}.

  Lemma earlier_run after tl : channel_run (after ++ tl) -> channel_run tl.
  Proof. induction after; cbn; auto. inversion 1; auto. Qed.

  Lemma only_handshakes tl : channel_run tl -> run handshake_only (handshakes tl).
  Proof. induction 1; cbn; auto. constructor. Qed.

  Lemma handshakes_run tl : channel_run tl -> run its_script (handshakes tl).
  Proof.
    intros Run%only_handshakes. induction Run as [| |tr s o v _ IH Due]; constructor; auto.
    unfold is_due in *. cbn in Due. destruct (nth_error _ _); auto. now destruct Due as (? & ? & _).
  Qed.

  Lemma last_act tl s h past a : channel_run (Does s h past a :: tl) ->
    channel_run tl /\ h = view_of s (handshakes tl) /\ is_finished h /\ past = log_of s tl
    /\ may_do tl s h past a.
  Proof. inversion 1; subst; auto. Qed.

  Lemma act_in_view tl s h past a :
    channel_run tl -> In (Does s h past a) tl -> view_of s (handshakes tl) = h /\ is_finished h.
  Proof.
    induction 1 as [|tl e _ IH Run|tl s' a' h' _ IH]; [easy| |now intros [[= -> <- _ _]|I%IH]].
    intros [|[<- Done]%IH]; [easy|]. split; auto.
    inversion Run as [| |? s' o v _ Due]; subst; auto. cbn. destruct (session_eq_dec s s') as [<-|]; auto.
    red in Due. rewrite <- (map_length fst), Done, rev_length in Due. cbn in Due.
    rewrite (proj2 (nth_error_None _ _)) in Due by auto. now destruct Due as (? & ? & _).
  Qed.

  Lemma act_in_log tl s h past a :
    channel_run tl -> In (Does s h past a) tl -> exists l, log_of s tl = l ++ a :: past.
  Proof.
    induction 1 as [|tl e _ IH|tl s' a' h' _ IH]; [easy|now intros [|I%IH]|].
    cbn. intros [[= -> _ <- ->]|[l Eq]%IH]; destruct (session_eq_dec s _) as [Same|]; eauto; try easy.
    - now exists [].
    - subst s'. exists (a' :: l). now rewrite Eq.
  Qed.

  Lemma log_has_acts tl s : channel_run tl -> forall l a past,
    log_of s tl = l ++ a :: past -> In (Does s (view_of s (handshakes tl)) past a) tl.
  Proof.
    intros Run l a past Eq.
    enough (exists h, In (Does s h past a) tl) as [h I] by now destruct (act_in_view _ _ _ _ _ Run I) as [->].
    revert l Eq. induction Run as [|tl e _ IH|tl s' a' h _ IH]; intros l Eq; cbn in Eq; [now destruct l|..].
    - destruct (IH _ Eq); eauto using in_cons.
    - destruct (session_eq_dec s s') as [<-|]; [destruct l; injection Eq as -> Eq|].
      + subst. eauto using in_eq.
      + destruct (IH _ Eq); eauto using in_cons.
      + destruct (IH _ Eq); eauto using in_cons.
  Qed.

  (** Whatever an act's past holds was itself an act. *)
  Lemma earlier_act tl s h l b past a :
    channel_run tl -> In (Does s h (l ++ b :: past) a) tl -> In (Does s h past b) tl.
  Proof.
    intros Run I. destruct (act_in_log _ _ _ _ _ Run I) as [l' Eq], (act_in_view _ _ _ _ _ Run I) as [<- _].
    apply (log_has_acts _ _ Run (l' ++ a :: l)). now rewrite <- app_assoc.
  Qed.

  (** * The attacker forgets nothing *)

  Lemma handshakes_incl tl tl' : incl tl tl' -> incl (handshakes tl) (handshakes tl').
  Proof. intros Incl e. rewrite !in_handshakes. apply Incl. Qed.

  Lemma sealed_more tl tl' s past k p : incl tl tl' -> sealed tl s past k p -> sealed tl' s past k p.
  Proof. intros Incl (h & n & I & K). exists h, n. auto. Qed.

  Lemma has_state_more tl tl' st : incl tl tl' -> has_state tl st -> has_state tl' st.
  Proof.
    intros Incl. induction 1;
      eauto using has_seed, has_exposed, runs_forwards, runs_backwards, knows_more, handshakes_incl.
  Qed.

  Lemma has_key_more tl tl' k : incl tl tl' -> has_key tl k -> has_key tl' k.
  Proof.
    intros Incl [|(s & past & p & s' & past' & p' & A & B & C)]; [left|right; exists s, past, p, s', past', p'];
      eauto using has_state_more, sealed_more.
  Qed.

  Lemma act_was_allowed tl s h past a : channel_run tl -> In (Does s h past a) tl ->
    exists earlier, incl earlier tl /\ may_do earlier s h past a.
  Proof.
    intros Run (later & earlier & ->)%in_split. exists earlier.
    split; [apply incl_appr, incl_tl, incl_refl|apply (last_act _ _ _ _ _ (earlier_run _ _ Run))].
  Qed.

  Lemma message_was_allowed tl s h past r n p :
    channel_run tl -> In (Does s h past (Message r n p)) tl ->
    may_send its_script r = true /\ takes_nonce (same_role r (plays s)) (nonces r past) n
    /\ ((exists s' past', sealed tl s' past' (key_after h past r n) p) \/ has_key tl (key_after h past r n)).
  Proof.
    intros Run I. destruct (act_was_allowed _ _ _ _ _ Run I) as (earlier & Incl & May).
    inversion May as [| ? ? ? Role ? ? Got| |]; subst.
    - rewrite same_role_refl. repeat split; auto. left. now exists s, past, h, n.
    - replace (same_role _ _) with false by now destruct (plays s). repeat split; auto.
      destruct Got as [(s' & past' & Sent)|[Has _]]; eauto using sealed_more, has_key_more.
  Qed.

  (** * Nonces *)

  Lemma nonce_is_new is_sending earlier n :
    takes_nonce is_sending earlier n -> is_sending = true \/ its_mode <> Out_of_order -> ~ In n earlier.
  Proof.
    unfold takes_nonce. intros Takes Guarded I. pose proof (below_next _ _ I).
    destruct its_mode, is_sending; try lia; [now destruct Guarded|now apply fresh_is_new in I].
  Qed.

  Lemma nonce_in r n p past : In (Message r n p) past -> In n (nonces r past).
  Proof. intros I. apply (in_map nonce_of _ (Message r n p)), filter_In. cbn. auto using same_role_refl. Qed.

  Lemma sends_nonce_once tl s h h' past past' n p p' : channel_run tl ->
    In (Does s h past (Message (plays s) n p)) tl -> In (Does s h' past' (Message (plays s) n p')) tl ->
    past = past' /\ p = p'.
  Proof.
    intros Run I I'.
    assert (forall h past p l q rest, In (Does s h past (Message (plays s) n p)) tl ->
              past <> l ++ Message (plays s) n q :: rest) as Once.
    { intros h0 past0 p0 l q rest (_ & Takes & _)%(message_was_allowed _ _ _ _ _ _ _ Run) ->.
      apply (nonce_is_new _ _ _ Takes); eauto using same_role_refl, nonce_in, in_elt. }
    destruct (act_in_log _ _ _ _ _ Run I) as [l L], (act_in_log _ _ _ _ _ Run I') as [l' L'].
    rewrite L in L'. apply app_eq_app in L' as ([|x more] & [[_ Eq]|[_ Eq]]); injection Eq; auto;
      intros Is _; exfalso; [eapply (Once _ _ _ _ _ _ I')|eapply (Once _ _ _ _ _ _ I)]; eauto.
  Qed.

  Lemma rekeys_grow h h' l past r : rekeys (state_after h past r) <= rekeys (state_after h' (l ++ past) r).
  Proof. unfold rekeys. cbn. rewrite !filter_app, app_length. lia. Qed.

  Lemma state_by_lane h past r r' : lane r = lane r' -> state_after h past r = state_after h past r'.
  Proof. unfold state_after, changes_state, is_message. now intros ->. Qed.
End Logs.
