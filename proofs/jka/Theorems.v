(** The algebra of JKA, in the terms of Modules.v and LinearAttacker.v.

    These are results about one run. They complement the Tamarin and ProVerif proofs, whose
    attacker has many runs but one trick, and neither is a computational proof. *)
From Coq Require Import Qcanon.
From Mirrorball.Jka Require Export Modules LinearAttacker.
From Mirrorball.Jka Require Import ModuleProofs LinearProofs.
Close Scope Qc_scope.
Close Scope Q_scope.

Theorem both_parties_compute_one_D : forall m G a b s1 e1 s2 e2,
  julia m a b s1 e1 (scale m s2 G) (scale m e2 G) = julia m b a s2 e2 (scale m s1 G) (scale m e1 G).
Proof. exact same_julia. Qed.

(** Section 4.1 of the paper: whoever knows the coefficient b gets D from public points. *)
Theorem cancellation_is_correct : forall m G a b s1 e1 x S2,
  julia m a b s1 e1 S2 (canceller m (scale m x G) b S2)
  = scale m x (add m (scale m a (scale m s1 G)) (scale m e1 G)).
Proof. exact cancelled_julia. Qed.

(** * Bounds. The point [sent] is fixed before the coefficient is known. *)

(** For either role, in P04, P05 and P06, and whatever the other coefficient. The victim's
    static secret may be among those leaked, which is KCI. *)
Theorem impersonation_needs_one_value : forall F victim leaked truth sent,
  ~ In (e victim) leaked -> ~ In (s (other victim)) leaked ->
  at_most F 1 (fun t => exists mine, can_guess F leaked truth (D F victim mine t sent)).
Proof.
  intros F victim leaked truth sent J K. exists [fopp F (of_key F sent (s (other victim)))].
  split; auto. intros t [mine Guess]. left. eapply must_cancel; eauto.
Qed.

(** Where both coefficients are t, the victim's ephemeral secret may leak instead. *)
Theorem with_the_ephemeral_two_values : forall F victim leaked truth sent,
  ~ In (s victim) leaked -> ~ In (s (other victim)) leaked ->
  at_most F 2 (fun t => can_guess F leaked truth (D F victim t t sent)).
Proof.
  intros F victim leaked truth sent J K.
  exists [f0 F; fopp F (of_key F sent (s (other victim)))].
  split; auto. intros t. now apply must_cancel_or_vanish.
Qed.

(** Forward and backward secrecy: no coefficients help a passive holder of both statics. *)
Theorem eavesdropping_never_works : forall F victim truth mine theirs,
  ~ can_guess F [s P1; s P2] truth (D F victim mine theirs (genuine F victim)).
Proof. exact genuine_is_unguessable. Qed.

(** * The same definitions admit the known attacks. *)

(** P05-unbound: the point may depend on t. *)
Theorem knowing_t_suffices : forall F victim truth t,
  exists sent, can_guess F [] truth (D F victim t t sent).
Proof. intros. eexists. apply (cancelling_works F victim truth (f1 F)). Qed.

(** P06-uncommitted: it may depend on t1, and then works for whatever t2 it hashes to. *)
Theorem knowing_t1_suffices_in_P06 : forall F truth t1,
  exists sent, forall t2, can_guess F [] truth (D F P1 t2 t1 sent).
Proof. intros. eexists. intros t2. apply (cancelling_works F P1 truth (f1 F)). Qed.

(** So app1 has only weak forward secrecy: the point needs no knowledge of s2. *)
Theorem the_peers_static_suffices : forall F victim,
  exists sent, forall truth mine theirs,
    can_guess F [s (other victim)] truth (D F victim mine theirs sent).
Proof. intros. eexists. intros. apply (peer_static_works F victim truth (f1 F)). Qed.

Theorem a_holder_of_the_secrets_computes_D : forall F victim truth mine theirs sent,
  can_guess F [s victim; e victim] truth (D F victim mine theirs sent).
Proof. exact own_secrets_work. Qed.

(** The record [field] asks for nothing impossible. *)
Theorem the_rationals_are_a_field : exists F : field, element F = Qc.
Proof.
  refine (ex_intro _ (Build_field Qc _ _ _ _ _ _ _ _ Qcft _) eq_refl).
  intros x. destruct (Qc_eq_dec x 0%Qc); auto.
Qed.
