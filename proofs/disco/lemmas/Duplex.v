(** Strobe has the two properties on which the checker's soundness rests. *)
From Mirrorball.Handshake Require Export Soundness.

Local Existing Instance strobe.

Lemma strobe_hides_keys sc : hides_keys sc.
Proof.
  intros tr s x t past Run _ _ (y & u & I & Secret) O%(knows_origin _ _ _ Run).
  apply (secret_has_no_origin _ _ _ Secret), (origin_state _ _ _ (y, u) O).
  apply filter_In. split; [apply filter_In; split; auto|]; now destruct Secret as [|[]].
Qed.

Lemma strobe_binds_transcripts sc : valid sc = true -> binds_transcripts sc.
Proof.
  intros Valid tr s later x t past Run _ Sane (c & p & Is) Enc Protected K.
  unfold wire in K. rewrite Enc in K.
  apply (knows_origin _ _ _ Run) in K as [[K _]|(s' & past' & x' & I & Sends & Enc' & Same & _)].
  - now eapply strobe_hides_keys in K; eauto.
  - eapply state_injective in Same as [<- Same]; eauto using sane_step.
    exists s', past'. repeat split; auto. destruct Sends as (? & ? & Sends). congruence.
Qed.
