(** Builds the trace in which two honest parties complete a run. *)
From Coq Require Import Lia.
From Mirrorball.Jka Require Import Checker Arithmetic Traces Certificates.

Section HonestRun.
Context {A : algebra} (p : agreement).
Local Open Scope algebra_scope.

Definition is_hashing (e : event) := match e with Hashed _ _ _ => True | _ => False end.

Lemma lookup (t : trace) l xs : (exists a, In (Hashed l xs a) t) \/ forall a, ~ In (Hashed l xs a) t.
Proof.
  induction t as [|e t [[a H]|N]]; [now right | left; exists a; now right |].
  destruct e as [| | |k ys b| | | | | | |]; try (right; intros ? [[=]|H]; now apply N in H).
  destruct (Nat.eq_dec k l) as [->|], (list_eq_dec element_eq_dec ys xs) as [->|];
    try (right; intros ? [[=]|H]; [tauto | now apply N in H]).
  left. exists b. now left.
Qed.

Lemma hash_all (point : name -> element) hs : forall t supply,
  is_valid p t -> (forall n, knows_point p t (point n)) ->
  NoDup supply -> length supply = length hs -> (forall a, In a supply -> is_fresh t a) ->
  exists more outs, is_valid p (more ++ t) /\ Forall is_hashing more /\
    Forall2 (fun h a => In (Hashed (label h) (map point (inputs h)) a) (more ++ t)) hs outs.
Proof.
  induction hs as [|h hs IH]; intros t supply V K N L F; [exists [], []; auto|].
  destruct supply as [|a supply]; [easy|]. apply NoDup_cons_iff in N as [New N]. injection L as L.
  destruct (lookup t (label h) (map point (inputs h))) as [[b H]|Absent].
  - destruct (IH t supply) as (more & outs & ? & ? & ?); auto with datatypes.
    exists more, (b :: outs). repeat split; auto. constructor; auto using in_or_app.
  - pose (e := Hashed (label h) (map point (inputs h)) a).
    destruct (IH (e :: t) supply) as (more & outs & ? & ? & ?); auto.
    + repeat split; auto with datatypes. apply Forall_map, Forall_forall. auto.
    + intros n. apply (point_grows p t); auto with datatypes.
    + intros b B f [<-|I]; [simpl; congruence | apply (F b); auto with datatypes].
    + exists (more ++ [e]), (a :: outs). rewrite <- app_assoc. repeat split; auto.
      * apply Forall_app. repeat constructor; auto.
      * constructor; auto. apply in_or_app. right. now left.
Qed.

Lemma honest_run : check_executable p = true -> forall supply : list atom,
  NoDup supply -> length supply = (4 + length (hashes p))%nat -> honest_run_completes p.
Proof.
  intros Check [|s1 [|s2 [|e1 [|e2 supply]]]] N [= L]. apply andb_prop in Check as [Labels Check].
  rewrite !NoDup_cons_iff in N. simpl in N. destruct N as (N1 & N2 & N3 & N4 & N).
  pose (a := Build_session 1 P1 s1 e1 (val s2)). pose (b := Build_session 2 P2 s2 e2 (val s1)).
  pose (start := [Received a (val e2); Received b (val e1); Started b; Started a;
                  Ephemeral e2; Ephemeral e1; Static s2; Static s1]).
  pose (point n := val match n with S1 => s1 | E1 => e1 | S2 => s2 | E2 => e2 end).
  assert (V : is_valid p start).
  { simpl. unfold is_fresh. repeat split; simpl; auto 9;
      try (apply point_atom; left; simpl; tauto);
      try (intros; intuition (subst; simpl in *; try discriminate; try congruence); fail).
    - left. apply point_atom. do 2 right. left. exists b, (val e1). simpl. auto.
    - destruct (commits p) eqn:C.
      + right. repeat split. exists a. auto.
      + left. apply point_atom. do 3 right. exists a. simpl. auto 6. }
  assert (K : forall n, knows_point p start (point n)).
  { intros []; apply point_atom; try (left; simpl; tauto); do 2 right; left;
      [exists a, (val e2) | exists b, (val e1)]; simpl; auto. }
  destruct (hash_all point (hashes p) start supply) as (more & outs & Vt & More & Outs); auto.
  { intros x X e E. simpl in E. intuition (subst; simpl in *; congruence). }
  set (t := more ++ start) in *. assert (I : incl start t) by (unfold t; auto with datatypes).
  assert (Only : forall e, In e t -> ~ is_hashing e -> In e start).
  { intros e E H. apply in_app_or in E as [E|]; auto. rewrite Forall_forall in More. now apply More in E. }
  pose (r1 := Build_run a (val e2) outs). pose (r2 := Build_run b (val e1) outs).
  assert (Named : forall r, r = r1 \/ r = r2 -> forall n, named r n = point n) by now intros r [-> | ->] [].
  assert (Hashes : forall r, r = r1 \/ r = r2 -> Forall2 (is_output t r) (hashes p) outs).
  { intros r R. clear - Outs R Named. generalize (Named r R). clear R Named. intros E.
    induction Outs; constructor; auto. eexists. split; eauto. right. apply map_ext. auto. }
  assert (Shared : shared p r2 = shared p r1).
  { apply map_ext. intros e. induction e as [|[]| | |]; simpl; try congruence; reflexivity. }
  assert (Keys : session_key p r2 = session_key p r1).
  { unfold session_key. rewrite Shared. f_equal. apply map_ext. now intros []. }
  assert (NonZero : ~ In 0 (shared p r1)).
  { intros Z. apply in_map_iff in Z as (e & Z & E). rewrite forallb_forall in Check. revert Z.
    pose (atom_of k := match k with
      | OwnStatic => s1 | OwnEphemeral => e1 | PeerStatic => s2 | PeerEphemeral => e2 end).
    apply (is_nonzero_sound p t r1 honest_scenario honest_case atom_of); auto; try easy.
    - intros [] _; (split; [reflexivity|]); [left|right|left|right]; apply I; simpl; tauto.
    - intros [] []; simpl; split; try congruence; intros H; apply val_injective in H; intuition congruence.
    - now intros [].
    - intros j k _ _. apply d_d_val. }
  assert (D : forall r u, r = r1 \/ r = r2 -> incl t u -> is_derived p u r).
  { intros r u R U. apply (derived_grows p t); auto. pose proof (Hashes r R).
    destruct R as [-> | ->]; repeat split; auto; try (apply I; simpl; tauto); try congruence;
      apply (point_grows p start); auto; [apply (K E2) | apply (K E1)]. }
  pose (whole := Accepted r1 2 :: Sent r2 2 :: Accepted r2 1 :: Sent r1 1 :: t).
  assert (Covered : forall r, r = r1 \/ r = r2 -> is_covered no_threat r whole whole).
  { assert (W : forall e, In e start -> In e whole) by (intros; do 4 right; auto).
    assert (Back : forall e, In e whole ->
      match e with Leaked _ | Exposed _ | Revealed _ | Started _ => In e start | _ => True end).
    { intros e [<-|[<-|[<-|[<-|E]]]]; auto. destruct e; auto. }
    intros r R. split.
    - destruct R as [-> | ->]; [exists s2 | exists s1]; split; auto; apply W; simpl; tauto.
    - intros [] x _ H; apply Back in H; simpl in H; intuition discriminate.
    - intros _ H. apply Back in H. simpl in H. intuition discriminate.
    - intros _ o H. apply Back in H. simpl in H.
      destruct H as [H|[H|[H|[H|H]]]]; try (exfalso; intuition discriminate);
        injection H as <-; destruct R as [-> | ->]; simpl; intuition congruence.
    - intros _. destruct R as [-> | ->]; [exists e2 | exists e1]; split; auto; apply W; simpl; tauto.
    - intros o H. apply Back in H. simpl in H. intuition discriminate. }
  assert (Unsent : forall r m, ~ In (Sent r m) t /\ ~ In (Accepted r m) t).
  { split; intros H; apply Only in H; auto; simpl in H; intuition discriminate. }
  exists whole, r1, r2.
  split; [|repeat (split; [solve [simpl; auto | now intros []]|]); auto].
  unfold whole. cbn [is_valid may_follow]. clearbody t.
  repeat match goal with |- _ /\ _ => split end; auto; try discriminate;
    try (apply D; auto with datatypes; fail); try (intros _; eexists; simpl; eauto; fail);
    try (intros o m H; simpl in H; destruct (Unsent o m); intuition (try discriminate);
         match goal with E : _ = _ :> event |- _ => injection E as <- _; discriminate end).
  - right. exists r2. repeat split; [now left | discriminate | exact Keys].
  - right. exists r1. repeat split; [now left | discriminate | now symmetry].
Qed.

End HonestRun.
