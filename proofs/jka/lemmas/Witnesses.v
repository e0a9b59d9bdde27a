(** From two parties that are ready, a run that meets each goal's premises. *)
From Mirrorball.Jka Require Import OneRun Arithmetic Traces HonestRun.

Section Witnesses.
Context {A : algebra} (p : agreement) t run_of atom_of (Ready : is_ready p t run_of atom_of).

Let r1 := run_of P1.
Let r2 := run_of P2.

Definition key_name (v : role) (k : key) :=
  match v, k with
  | P1, OwnStatic | P2, PeerStatic => S1
  | P1, OwnEphemeral | P2, PeerEphemeral => E1
  | P1, PeerStatic | P2, OwnStatic => S2
  | P1, PeerEphemeral | P2, OwnEphemeral => E2
  end.

Lemma value_of v k : value (run_of v) k = val (atom_of (key_name v k)).
Proof.
  rewrite <- (ready_named _ _ _ _ Ready v). unfold named. rewrite (ready_side _ _ _ _ Ready).
  now destruct v, k.
Qed.

(** * Leaks *)

Definition time_eq_dec (a b : time) : {a = b} + {a <> b}.
Proof. decide equality. Defined.

Definition leaks_at v th when : trace :=
  map (fun k => Leaked (atom_of (key_name v k)))
    (filter (fun k => if time_eq_dec (leaks th k) when then true else false)
       [OwnStatic; OwnEphemeral; PeerStatic; PeerEphemeral]).

Lemma in_leaks_at v th when e :
  In e (leaks_at v th when) <-> exists k, Leaked (atom_of (key_name v k)) = e /\ leaks th k = when.
Proof.
  unfold leaks_at. rewrite in_map_iff. split; intros (k & E & H); exists k; split; auto.
  - apply filter_In in H as [_ H]. now destruct time_eq_dec.
  - apply filter_In. split; [destruct k; simpl; tauto | now destruct time_eq_dec].
Qed.

Lemma leaks_are_valid v th when u : is_valid p u -> incl t u -> is_valid p (leaks_at v th when ++ u).
Proof.
  intros V I. unfold leaks_at. induction (filter _ _) as [|k ks IH]; simpl; auto. split; auto.
  pose proof (ready_made _ _ _ _ Ready (key_name v k)) as Made.
  destruct (key_name v k); auto using in_or_app;
    destruct Made as [m ?]; right; exists m; auto using in_or_app.
Qed.

Lemma all_do_leak v th when u : incl (leaks_at v th when) u -> all_leak th when (run_of v) u.
Proof. intros I k H. eexists. split; [apply value_of | apply I, in_leaks_at; eauto]. Qed.

(** * Coverage *)

Definition is_message (e : event) := match e with Sent _ _ | Accepted _ _ => True | _ => False end.

(** Beyond t, u has only messages, and leaks that the threat allows at one of those times. *)
Definition adds_only v th (times : list time) (u : trace) := forall e, In e u ->
  In e t \/ is_message e \/ exists when, In when times /\ In e (leaks_at v th when).

Lemma leak_is_allowed v th times u k a :
  adds_only v th times u -> value (run_of v) k = val a -> In (Leaked a) u -> In (leaks th k) times.
Proof.
  intros U E H. rewrite value_of in E. apply val_injective in E as <-.
  destruct (U _ H) as [T|[[]|(when & W & L)]]; [now apply (ready_events _ _ _ _ Ready) in T|].
  apply in_leaks_at in L as (j & [= Same] & <-). apply (ready_distinct _ _ _ _ Ready) in Same.
  now destruct v, j, k.
Qed.

Lemma covered v th before whole :
  incl t before -> adds_only v th [Anytime] before -> adds_only v th [Anytime; Afterwards] whole ->
  is_covered th (run_of v) before whole.
Proof.
  intros I B W.
  assert (Old : forall e, In e whole ->
    match e with Exposed _ | Revealed _ | Started _ => In e t | _ => True end).
  { intros e H. destruct (W _ H) as [|[|(when & _ & L)]]; try now destruct e.
    now apply in_leaks_at in L as (k & <- & _). }
  pose proof (ready_made _ _ _ _ Ready) as Made. split.
  - pose proof (ready_names _ _ _ _ Ready v (opposite v)) as N. unfold name_of in N.
    rewrite (ready_side _ _ _ _ Ready) in N. destruct v; eauto.
  - intros k a E. destruct (leaks th k) eqn:When; auto; intros H;
      [apply (leak_is_allowed _ _ _ _ _ _ W E) in H | apply (leak_is_allowed _ _ _ _ _ _ B E) in H];
      rewrite When in H; simpl in H; intuition discriminate.
  - intros _ H. now apply Old, (ready_events _ _ _ _ Ready) in H.
  - intros _ other H. apply (ready_ephemeral _ _ _ _ Ready), (Old _ H).
  - intros _. exists (atom_of (key_name v PeerEphemeral)). split; [|apply (value_of v PeerEphemeral)].
    destruct v; [destruct (Made E2) as [m ?] | destruct (Made E1) as [m ?]]; exists m; auto.
  - intros other H. now apply Old, (ready_events _ _ _ _ Ready) in H.
Qed.

(** * The exchange of app1 and app2, after the early leaks *)

Definition exchange := [Accepted r1 2; Sent r2 2; Accepted r2 1; Sent r1 1].
Definition early v th := leaks_at v th Anytime ++ t.

Lemma exchange_is_valid v th : is_valid p (exchange ++ early v th).
Proof.
  assert (V : is_valid p (early v th)) by (apply leaks_are_valid; [apply Ready | apply incl_refl]).
  assert (Unsent : forall e, is_message e -> ~ In e (early v th)).
  { intros e M [L|T]%in_app_or; [now apply in_leaks_at in L as (k & <- & _)|].
    apply (ready_events _ _ _ _ Ready) in T. now destruct e. }
  assert (D : forall w u, incl (early v th) u -> is_derived p u (run_of w)).
  { intros w u I. apply (derived_grows p t), Ready. intros e E. apply I, in_or_app. now right. }
  assert (Side1 : side r1 = P1) by apply Ready. assert (Side2 : side r2 = P2) by apply Ready.
  assert (Key : session_key p r1 = session_key p r2) by apply Ready.
  unfold exchange. cbn [app is_valid may_follow]. rewrite Side1, Side2.
  repeat match goal with |- _ /\ _ => split end; auto; try discriminate;
    try (apply D; auto 6 with datatypes; fail); try (intros _; eexists; simpl; eauto; fail);
    try (intros o m H; simpl in H; pose proof (Unsent (Sent o m) I);
         pose proof (Unsent (Accepted o m) I); intuition congruence).
  - right. exists r2. rewrite Side2. repeat split; [now left | discriminate | auto].
  - right. exists r1. rewrite Side1. repeat split; [now left | discriminate | auto].
Qed.

Lemma early_adds_only v th times messages :
  Forall is_message messages -> adds_only v th (Anytime :: times) (messages ++ early v th).
Proof.
  rewrite Forall_forall. intros M e [H|[H|H]%in_app_or]%in_app_or; auto.
  do 2 right. exists Anytime. auto with datatypes.
Qed.

(** Any event of the exchange, with the messages that came before it. *)
Lemma event_is_covered v th rest e messages : exchange = rest ++ e :: messages ->
  let before := messages ++ early v th in
  let whole := leaks_at v th Afterwards ++ e :: before in
  is_valid p whole /\ is_covered th (run_of v) before whole /\ is_covered th (run_of v) before before
  /\ all_leak th Anytime (run_of v) before.
Proof.
  intros E before whole.
  assert (M : Forall is_message exchange) by repeat constructor.
  pose proof (exchange_is_valid v th) as V. rewrite E in M, V. rewrite <- app_assoc in V.
  apply valid_suffix in V. apply Forall_app in M as [_ M]. pose proof (Forall_inv_tail M) as Earlier.
  assert (I : incl t before) by (unfold before, early; auto with datatypes).
  split; [|split; [|split]].
  - apply leaks_are_valid; auto with datatypes.
  - apply covered; auto; [now apply early_adds_only|].
    intros f [L|H]%in_app_or; [|now apply (early_adds_only v th _ _ M)].
    do 2 right. exists Afterwards. simpl. auto.
  - apply covered; auto; now apply early_adds_only.
  - apply all_do_leak. unfold before, early. auto with datatypes.
Qed.

Lemma takes_its_key v th : can_take_key p v th.
Proof.
  assert (E : exists rest messages, exchange = rest ++ takes_key (run_of v) 1 :: messages).
  { unfold takes_key. rewrite (ready_side _ _ _ _ Ready). destruct v.
    - now exists (firstn 3 exchange), [].
    - now exists (firstn 2 exchange), [Sent r1 1]. }
  destruct E as (rest & messages & E). destruct (event_is_covered v th _ _ _ E) as (V & C & _ & L).
  exists (leaks_at v th Afterwards), (messages ++ early v th), (run_of v), 1.
  split; [split; [|split]|split]; auto using all_do_leak, incl_refl. apply Ready.
Qed.

Lemma accepts v th : can_accept p v th.
Proof.
  assert (E : exists rest m messages, exchange = rest ++ Accepted (run_of v) m :: messages).
  { destruct v; [now exists [], 2, (tl exchange) | now exists (firstn 2 exchange), 1, [Sent r1 1]]. }
  destruct E as (rest & m & messages & E).
  destruct (event_is_covered v th _ _ _ E) as (V%valid_suffix & _ & C & L).
  exists (messages ++ early v th), (run_of v), m. split; [split; [|split]|]; auto. apply Ready.
Qed.

Lemma derives v : can_derive p v.
Proof. exists t, (run_of v). destruct Ready. unfold one_key_in_role, one_key. auto 8. Qed.

Lemma shares v th with_possession : can_share p v th with_possession.
Proof.
  assert (I : incl t (early v th)) by (unfold early; auto with datatypes).
  pose proof (fun times => early_adds_only v th times [] (Forall_nil _)) as Only.
  exists (early v th), (run_of v), (run_of (opposite v)). split; [split; [|split; [|split]]|split].
  - split; [apply leaks_are_valid; [apply Ready | apply incl_refl]|].
    split; [|split]; try (apply (derived_grows p t); auto; apply Ready).
    destruct v; [symmetry|]; apply Ready.
  - apply Ready.
  - apply covered; auto; apply Only.
  - intros _ n x [L|T]%in_app_or; [now apply in_leaks_at in L as (k & [=] & _)|].
    now apply (ready_events _ _ _ _ Ready) in T.
  - rewrite (ready_side _ _ _ _ Ready). now destruct v.
  - apply all_do_leak. unfold early. auto with datatypes.
Qed.

Lemma completes : honest_run_completes p.
Proof.
  pose (nothing := Build_threat Never Never Never Never false false true None).
  exists (exchange ++ early P1 nothing), r1, r2. split; [apply exchange_is_valid|].
  repeat match goal with |- _ /\ _ => split end; try apply Ready; try (simpl; tauto).
  - intros Same. enough (S1 = S2) by easy. apply (ready_distinct _ _ _ _ Ready), val_injective.
    rewrite <- (value_of P1 OwnStatic : _ = val (atom_of S1)).
    rewrite <- (value_of P2 OwnStatic : _ = val (atom_of S2)). exact (f_equal val Same).
  - left. unfold r1, r2. repeat apply Forall_cons; try apply Forall_nil; cbn [view];
      now rewrite ?(ready_named _ _ _ _ Ready), ?(ready_names _ _ _ _ Ready).
Qed.

Lemma meets_premises g : premises_are_met p g.
Proof. destruct g; simpl; auto using takes_its_key, accepts, derives, shares, completes. Qed.

End Witnesses.
