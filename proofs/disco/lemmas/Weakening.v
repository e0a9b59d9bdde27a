(** A weaker goal covers fewer scenarios, and asks less of each. *)
From Mirrorball.Disco Require Export Implication.

Lemma guarded_weakens after before s past o v a b k :
  at_most a b = true -> guarded after before s past o v a k -> guarded after before s past o v b k.
Proof.
  destruct a, b; simpl; auto; try discriminate.
  intros _ Unleaked Leaked. apply Unleaked, in_or_app. simpl. auto.
Qed.

Lemma satisfied_weakens after before s past o v p q :
  entails p q = true ->
  satisfied after before s past o v p -> satisfied after before s past o v q.
Proof.
  destruct p, q; simpl; auto; try discriminate; intros _ Strong Receives.
  - now destruct (Strong Receives).
  - destruct (Strong Receives) as (s' & Sent & _). now exists s'.
Qed.

Lemma implies_sound sc stronger weaker :
  implies stronger weaker = true -> holds sc stronger -> holds sc weaker.
Proof.
  unfold implies, within, holds. rewrite !andb_true_iff, !implb_true_iff.
  destruct (op_eq_dec (field stronger) (field weaker)) as [->|]; [|intuition discriminate].
  intros ((((_ & Entails) & Transport) & Passive) & (((? & ?) & ?) & ?) & ?) Holds.
  intros after before s past v Run [? ? PeerStatic ? ? ? ?].
  apply (satisfied_weakens _ _ _ _ _ _ _ _ Entails), Holds; [exact Run|].
  constructor; eauto using guarded_weakens.
  intros t Remote. destruct (PeerStatic t Remote) as (a & ? & ?). eauto using guarded_weakens.
Qed.
