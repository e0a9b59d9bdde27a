(** The facts and the rules of a setting are true of any two runs that fit it. *)
From Mirrorball.Jka Require Import Checker Arithmetic Traces Collisions.

Lemma all_only_if {T} (P : T -> Prop) b xs : (b = true -> Forall P xs) -> Forall P (only_if b xs).
Proof. destruct b; simpl; auto. Qed.

Lemma all_mapped {T U} (P : U -> Prop) (f : T -> U) xs :
  (forall x, In x xs -> P (f x)) -> Forall P (map f xs).
Proof. intros H. now apply Forall_map, Forall_forall. Qed.

Lemma all_pairs {T} (P : T -> Prop) f xs ys :
  (forall x y, In x xs -> In y ys -> P (f x y)) -> Forall P (pairs f xs ys).
Proof. intros H. apply Forall_flat_map, Forall_forall. auto using all_mapped. Qed.

Lemma all_joined {T} (P : T -> Prop) xs ys : Forall P xs -> Forall P ys -> Forall P (xs ++ ys).
Proof. intros. now apply Forall_app. Qed.

Ltac each_part := repeat match goal with |- Forall _ (_ ++ _) => apply all_joined end.

Section Settings.
Context {A : algebra} (p : agreement) (t : trace) (r : run).
Local Open Scope algebra_scope.

(** The run is in the scenario, in trace t. *)
Record is_in (sc : scenario) : Prop := {
  in_private : forall k a, unleaked sc k = true -> value r k = val a -> is_key t a -> ~ is_public p t a;
  in_hidden : is_hidden sc = true -> stays_hidden p t r;
  in_honest : is_honest sc = true -> exists a, is_ephemeral t a /\ received r = val a
}.

Context (other : run) (s : setting).

Record fits : Prop := {
  fits_key : one_key p t r other;
  fits_own : side r = own_side s;
  fits_other : side other = other_side s;
  fits_scene : is_in (scene s);
  fits_peer : has_honest_peer s = true -> exists b, peer_name r = Honest b;
  fits_paired : is_paired s = true -> exists m, In (Started m) t /\ ephemeral m <> ephemeral r
    /\ received r = val (ephemeral m) /\ peer r = val (static m);
  fits_apart : is_apart s = true -> ephemeral r <> ephemeral other;
  fits_possession : has_possession s = true -> possesses p t;
  fits_unlike : forall l, unlike s = Some l -> ~ alike l r other
}.

Hypothesis fit : fits.
Local Notation sharing := (fits_key fit).
Let valid : is_valid p t := proj1 sharing.
Local Notation datum_at := (datum_at r other).
Local Notation is_true := (is_true p t r other).
Local Notation run_of := (run_of r other).

(** * The seats *)

Definition holds_seat (x : seat) (static ephemeral : element) (name : identity) :=
  datum_at (static_at x) = Element static /\ datum_at (ephemeral_at x) = Element ephemeral
  /\ datum_at (name_at x) = Identity name.

Lemma owner own : let o := run_of own in
  holds_seat (own, side o) (val (static o)) (val (ephemeral o)) (Honest (static o)).
Proof.
  unfold holds_seat, static_at, ephemeral_at, name_at. rewrite !datum_of_field. simpl.
  unfold named, name_of. now destruct (side _).
Qed.

Lemma its_peer own : let o := run_of own in
  holds_seat (own, opposite (side o)) (peer o) (received o) (peer_name o).
Proof.
  unfold holds_seat, static_at, ephemeral_at, name_at. rewrite !datum_of_field. simpl.
  unfold named, name_of. now destruct (side _).
Qed.

Lemma victim_holds : holds_seat (victim_seat s) (val (static r)) (val (ephemeral r)) (Honest (static r)).
Proof. unfold victim_seat. rewrite <- (fits_own fit). apply (owner true). Qed.

Lemma other_holds :
  holds_seat (other_seat s) (val (static other)) (val (ephemeral other)) (Honest (static other)).
Proof. unfold other_seat. rewrite <- (fits_other fit). apply (owner false). Qed.

Lemma peer_holds : holds_seat (peer_seat s) (peer r) (received r) (peer_name r).
Proof. unfold peer_seat. rewrite <- (fits_own fit). apply (its_peer true). Qed.

Let own_started : In (Started r) t := started p t r other sharing true.
Let other_started : In (Started other) t := started p t r other sharing false.

Lemma each_owner (P : seat -> Prop) b :
  P (victim_seat s) -> P (other_seat s) -> (b = true -> P (peer_seat s)) ->
  forall x, In x (owners_and_peer s b) -> P x.
Proof. intros ? ? ? x [<-|[<-|I]]; auto. destruct b; [destruct I as [<-|[]]; auto | easy]. Qed.

Lemma any_seat x : exists static ephemeral name, holds_seat x static ephemeral name /\ is_key_of t name static.
Proof.
  destruct x as [own v]. pose proof (started p t r other sharing own) as S.
  assert (v = side (run_of own) \/ v = opposite (side (run_of own))) as [-> | ->]
    by (destruct v, (side _); auto); do 3 eexists.
  - split; [apply owner|]. split; auto. now apply (started_keys p).
  - split; [apply its_peer | now apply (started_peer p)].
Qed.

Lemma honest_party : forall x, In x (honest_parties s) ->
  exists a e, holds_seat x (val a) e (Honest a) /\ In (Static a) t.
Proof.
  apply each_owner.
  - do 2 eexists. split; [apply victim_holds | now apply (started_keys p)].
  - do 2 eexists. split; [apply other_holds | now apply (started_keys p)].
  - intros [b B]%(fits_peer fit). pose proof (started_peer p _ _ valid own_started) as P.
    pose proof peer_holds as H. rewrite B in *. destruct P as [S E]. rewrite E in H. eauto.
Qed.

Lemma honest_ephemeral_at : forall x, In x (honest_ephemerals s) ->
  exists a, datum_at (ephemeral_at x) = Element (val a) /\ is_ephemeral t a.
Proof.
  apply each_owner.
  - eexists. split; [apply victim_holds | now apply (started_keys p)].
  - eexists. split; [apply other_holds | now apply (started_keys p)].
  - intros (a & E & R)%(in_honest _ (fits_scene fit)). exists a. rewrite <- R. split; [apply peer_holds | easy].
Qed.

Lemma maker x : In x (makers p s) -> hashes_exponents p = true /\
  exists m name, In (Started m) t /\ holds_seat x (val (static m)) (val (ephemeral m)) name.
Proof.
  unfold makers. destruct (hashes_exponents p); [|easy]. intros I. split; auto. revert x I.
  apply each_owner; eauto using victim_holds, other_holds.
  intros (m & M & _ & E & S)%(fits_paired fit). exists m, (peer_name r). rewrite <- E, <- S. auto using peer_holds.
Qed.

(** * The facts *)

Lemma secret_true k u : unleaked (scene s) k = true -> datum_at u = Element (value r k) ->
  is_true (IsKey u) -> Forall is_true [IsSecret u].
Proof.
  intros U V (a & E & K). repeat constructor. exists a. repeat split; auto.
  apply (in_private _ (fits_scene fit) k); auto. congruence.
Qed.

Lemma static_is_key x : In x (honest_parties s) -> is_true (IsKey (static_at x)).
Proof. intros (a & e & [S _] & ?)%honest_party. exists a. split; [|left]; auto. Qed.

Lemma ephemeral_is_key x : In x (honest_ephemerals s) -> is_true (IsKey (ephemeral_at x)).
Proof. intros (a & E & ?)%honest_ephemeral_at. exists a. split; [|right]; auto. Qed.

Lemma received_is_hidden : stays_hidden p t r -> is_hidden_from p t r (received r) (val (ephemeral r)).
Proof.
  intros Hidden. destruct (derived p t r other sharing true) as [R _].
  destruct (moment_of p t r other sharing _ R) as (u & U & I & V).
  destruct (hidden_when_received p _ _ _ V (hidden_earlier p _ _ _ I Hidden)) as [Z Unseen].
  exists u, (ephemeral r). repeat split; auto; [now right|]. intros a [F|[-> _]]; auto.
  apply (received_lacks_fresh p _ r _ _ V); [now left|]. intros e [<-|]; [easy | auto].
Qed.

Lemma hidden_is_earlier x k : is_hidden_from p t r x k -> no_later p t r x k.
Proof.
  intros (u & a & U & -> & Unseen & S) w W K.
  destruct (moments_compare t u w U W); [eauto using settled_later|].
  destruct one_not_zero. rewrite <- (d_same a). eauto using unseen_earlier.
Qed.

Lemma given_true : Forall is_true (given p s).
Proof.
  destruct victim_holds as (S & E & _), peer_holds as (P & X & _), other_holds as (_ & O & _).
  unfold given. each_part.
  - apply all_mapped. pose proof sharing as (_ & _ & _ & K). unfold session_key in K.
    induction (bound p); [easy|]. injection K as ? ?. intros i [<-|]; [now symmetry | auto].
  - apply Forall_flat_map. unfold victim_seat, other_seat. rewrite <- (fits_own fit), <- (fits_other fit).
    constructor; [|constructor; [|constructor]]; apply all_only_if; intros H; repeat constructor;
      simpl in H |- *; [now destruct (side r) | now destruct (side other)].
  - apply all_mapped, static_is_key.
  - apply all_mapped, ephemeral_is_key.
  - apply all_pairs. intros x y (a & e & [Sx _] & St)%honest_party (b & Ey & Eph)%honest_ephemeral_at.
    cbn [Collisions.is_true]. rewrite Sx, Ey. intros [= ->%val_injective]. now apply (static_not_ephemeral p) in St.
  - apply all_only_if. intros [U _]%andb_prop. apply (secret_true _ _ U S), static_is_key. now left.
  - apply all_only_if. intros [U _]%andb_prop. apply (secret_true _ _ U E), ephemeral_is_key. now left.
  - apply all_only_if. intros [U H]%andb_prop. apply (secret_true _ _ U P), static_is_key.
    unfold honest_parties. rewrite H. simpl. auto.
  - apply all_only_if. intros [U H]%andb_prop. apply (secret_true _ _ U X), ephemeral_is_key.
    unfold honest_ephemerals. rewrite H. simpl. auto.
  - apply all_only_if. intros H%(in_hidden _ (fits_scene fit))%received_is_hidden.
    constructor; [|constructor; [|constructor]]; cbn [Collisions.is_true]; unfold at_field; rewrite X, E;
      auto using hidden_is_earlier.
  - apply all_only_if. intros (m & _ & N & R & _)%(fits_paired fit). repeat constructor.
    cbn [Collisions.is_true]. rewrite E, X, R. intros [= H%val_injective]. congruence.
  - apply all_only_if. intros N%(fits_apart fit). repeat constructor.
    cbn [Collisions.is_true]. rewrite E, O. now intros [= H%val_injective].
Qed.

(** * The rules *)

Lemma registered_lacks x a : has_possession s = true -> ~ is_public p t a ->
  (In (Static a) t -> datum_at (name_at x) <> Identity (Honest a)) ->
  d a (at_field r other (static_at x)) = 0.
Proof.
  intros Has%(fits_possession fit) N Named. destruct (any_seat x) as (k & e & name & (S & _ & I) & K).
  unfold at_field. rewrite S. simpl. destruct name as [b|n]; [|eauto using scalar_is_constant].
  destruct K as [B ->]. apply d_other. intros ->. now apply Named.
Qed.

Lemma rules_sound : Forall (is_sound p t r other) (rules p s).
Proof.
  unfold rules, is_sound. each_part.
  - pose proof (fits_unlike fit) as U. destruct (unlike s) as [l|]; [|constructor].
    constructor; [|apply all_only_if; intros ?; constructor; [|constructor]]; cbn [fst snd];
      rewrite Forall_map; intros Agree; apply (U l eq_refl); [now left | now right].
  - apply all_pairs. intros x y _ _ H%Forall_inv. cbn [snd Collisions.is_true] in *.
    destruct (any_seat x) as (j & ? & m & (-> & _ & M) & J), (any_seat y) as (k & ? & n & (-> & _ & N) & K).
    f_equal. apply (one_key_for_a_name p t m); auto. congruence.
  - apply all_pairs. intros x y (a & ? & (Sa & _ & Na) & _)%honest_party (b & ? & (Sb & _ & Nb) & _)%honest_party.
    intros H%Forall_inv. cbn [snd Collisions.is_true] in *. rewrite Sa, Sb in H.
    injection H as ->%val_injective. congruence.
  - apply all_pairs. intros x y (Hashed & m & ? & M & Sm & Em & _)%maker (_ & n & ? & N & Sn & En & _)%maker.
    intros H%Forall_inv. cbn [snd Collisions.is_true] in *. rewrite Em, En in H. injection H as H%val_injective.
    destruct (started_maker p _ _ valid M) as (a & Ma & Oa), (started_maker p _ _ valid N) as (b & Mb & Ob).
    rewrite H in Ma. injection (one_origin p _ _ _ _ valid Ma Mb eq_refl eq_refl) as Same.
    rewrite Sm, Sn, <- Oa, <- Ob, Same; auto.
  - apply all_mapped. intros x (Hashed & m & ? & M & S & E & _)%maker (a & Sa & _ & N)%Forall_inv.
    rewrite S in Sa. injection Sa as <-%val_injective. exists (ephemeral m).
    repeat split; auto using hashed_exponent_is_private. right. now apply (started_keys p).
  - apply all_only_if. intros Has. apply all_joined; apply all_mapped.
    + intros x (a & ? & (S & _ & Name) & _)%honest_party H.
      destruct (Forall_inv H) as (b & B & _ & N). apply Forall_inv_tail, Forall_inv in H.
      rewrite S in B. injection B as <-%val_injective. exists a. split; [unfold at_field; now rewrite S|].
      apply registered_lacks; auto. intros _. now rewrite <- Name.
    + intros x (a & E & Made)%honest_ephemeral_at (b & B & _ & N)%Forall_inv.
      rewrite E in B. injection B as <-%val_injective. exists a. split; [unfold at_field; now rewrite E|].
      apply registered_lacks; auto. intros S. now apply (static_not_ephemeral p) in S.
Qed.

Lemma check_setting_sound lemmas proofs : check_setting p (impossible p lemmas) proofs s = true -> False.
Proof.
  intros (a & _ & H)%any_exists. revert H.
  apply (argue_sound p t r other sharing); [apply rules_sound | apply state_of_true, given_true].
Qed.

End Settings.
