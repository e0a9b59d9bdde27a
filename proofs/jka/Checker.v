(** Checks the evidence that a goal holds. Theorems.v shows that it is sound.

    A goal comes down to two kinds of statement: that the attacker cannot compute a run's secrets
    (OneRun.v), and that any run with the same key is alike (TwoRuns.v). *)
From Mirrorball.Jka Require Export OneRun TwoRuns.
Local Open Scope lazy_bool_scope.

Record evidence := { certificates : list certificate; reasons : list argument }.

(** * What is known of two runs with one key *)

Record setting := {
  own_side : role; other_side : role;
  scene : scenario;
  has_honest_peer : bool;
  is_paired : bool;           (* the ephemeral that the victim received is from a run of its peer *)
  is_apart : bool;            (* the two runs have different ephemerals *)
  has_possession : bool;
  unlike : option likeness    (* which they are supposed to lack, for a contradiction *)
}.

(** A party, as one of the two runs sees it. *)
Definition seat := (bool * role)%type.
Definition ephemeral_of (v : role) := match v with P1 => E1 | P2 => E2 end.
Definition static_at (x : seat) := field_of (fst x) (Point (static_of (snd x))).
Definition ephemeral_at (x : seat) := field_of (fst x) (Point (ephemeral_of (snd x))).
Definition name_at (x : seat) := field_of (fst x) (Name (snd x)).

Definition only_if {T} (b : bool) (xs : list T) := if b then xs else [].
Definition pairs {T} (f : seat -> seat -> T) xs ys := flat_map (fun x => map (f x) ys) xs.

Section Setting.
Context (p : agreement) (s : setting).

Definition victim_seat := (true, own_side s).
Definition peer_seat := (true, opposite (own_side s)).
Definition other_seat := (false, other_side s).
Definition others_peer_seat := (false, opposite (other_side s)).

Definition owners_and_peer (b : bool) := [victim_seat; other_seat] ++ only_if b [peer_seat].
Definition honest_parties := owners_and_peer (has_honest_peer s).
Definition honest_ephemerals := owners_and_peer (is_honest (scene s)).
Definition makers := only_if (hashes_exponents p) (owners_and_peer (is_paired s)).

Definition given : list fact :=
  let secret k is_key u := only_if (unleaked (scene s) k && is_key) [IsSecret u] in
  let (own, received) := (ephemeral_at victim_seat, ephemeral_at peer_seat) in
  map (fun i => Same (Own i) (Other i)) (bound p)
  ++ flat_map (fun x => only_if (negb (is_p1 (snd x))) [Same (field_of (fst x) Handed) (ephemeral_at x)])
       [victim_seat; other_seat]
  ++ map (fun x => IsKey (static_at x)) honest_parties
  ++ map (fun x => IsKey (ephemeral_at x)) honest_ephemerals
  ++ pairs (fun x y => Differ (static_at x) (ephemeral_at y)) honest_parties honest_ephemerals
  ++ secret OwnStatic true (static_at victim_seat)
  ++ secret OwnEphemeral true own
  ++ secret PeerStatic (has_honest_peer s) (static_at peer_seat)
  ++ secret PeerEphemeral (is_honest (scene s)) received
  ++ only_if (is_hidden (scene s)) [Hides received own; Before received own]
  ++ only_if (is_paired s) [Differ own received]
  ++ only_if (is_apart s) [Differ own (ephemeral_at other_seat)].

Definition rules : list rule :=
  let seats := list_prod [true; false] [P1; P2] in
  let registered := static_at others_peer_seat in
  let agreeing l (f : item -> item) := (map (fun i => Same (Own i) (Other (f i))) (compared l), Absurd) in
  match unlike s with
  | Some l => agreeing l (fun i => i) :: only_if (in_either_role l) [agreeing l mirrored]
  | None => []
  end
  (* A name has one key, and an honest party's key has one honest name. *)
  ++ pairs (fun x y => ([Same (name_at x) (name_at y)], Same (static_at x) (static_at y))) seats seats
  ++ pairs (fun x y => ([Same (static_at x) (static_at y)], Same (name_at x) (name_at y)))
       honest_parties honest_parties
  (* A hashed exponent belongs to one party, and is as secret as that party's static key. *)
  ++ pairs (fun x y => ([Same (ephemeral_at x) (ephemeral_at y)], Same (static_at x) (static_at y)))
       makers makers
  ++ map (fun x => ([IsSecret (static_at x)], IsSecret (ephemeral_at x))) makers
  (* A key whose scalar she has contains no secret key. *)
  ++ only_if (has_possession s)
       (map (fun x => ([IsSecret (static_at x); Differ (name_at others_peer_seat) (name_at x)],
                       Lacks registered (static_at x))) honest_parties
        ++ map (fun x => ([IsSecret (ephemeral_at x)], Lacks registered (ephemeral_at x)))
             honest_ephemerals).

End Setting.

(** * The goals *)

Definition never_leaks (t : time) := match t with Never => true | _ => false end.
Definition not_yet_leaked (t : time) := match t with Anytime => false | _ => true end.

Definition scenario_of p victim th (is_kept : time -> bool) honest := {|
  unleaked := fun k =>
    is_kept (leaks th k) || hashes_exponents p && key_eqb k OwnEphemeral && is_kept (own_static th);
  is_hidden := (commits p || negb (is_p1 victim)) && is_kept (own_ephemeral th)
               && negb (exposes th) && negb (repeats th);
  is_honest := honest
|}.

Definition anything_leaks := Build_scenario (fun _ => false) false false.
Definition same_e1 := Build_likeness [E1] [] false.

Section Goals.
Context (p : agreement) (known : list (list fact)) (proofs : evidence).

Definition check_setting (s : setting) :=
  any (argue known (rules p s) (state_of (given p s))) (reasons proofs).

Definition check_alike victim th sc (others : list role) possession l :=
  every (fun other =>
    check_setting (Build_setting victim other sc true false (negb (repeats th)) possession (Some l)))
    others.

(** She can neither compute the key, nor have it from a run whose key may leak. *)
Definition check_unknown victim th is_kept honest :=
  let sc := scenario_of p victim th is_kept honest in
  check_scenario p victim sc (certificates proofs) &&&
  match reveals th with Some l => check_alike victim th sc [P1; P2] false l | None => true end.

Definition check_sender victim th l :=
  check_unknown victim th not_yet_leaked (is_passive th) &&&
  check_alike victim th (scenario_of p victim th not_yet_leaked (is_passive th)) [opposite victim] false l.

(** P2 takes its key only from an authentic app1, so later leaks meet an honest ephemeral. *)
Definition check_secrecy victim th :=
  check_unknown victim th never_leaks (is_passive th)
  ||| (negb (is_p1 victim) &&& check_sender victim th same_e1 &&& check_unknown victim th never_leaks true).

Definition check (g : goal) : bool :=
  match g with
  | Secrecy victim th => check_secrecy victim th
  | Agreement victim th => check_sender victim th same_view
  | NoReplay victim th =>
      let sc := scenario_of p victim th not_yet_leaked true in
      negb (repeats th) &&& check_sender victim th same_view
      &&& check_setting (Build_setting victim victim sc true true true false None)
  | UniqueKey victim => check_setting (Build_setting victim victim anything_leaks false false true false None)
  | NoUnknownKeyShare =>
      every (fun sides => check_setting
        (Build_setting (fst sides) (snd sides) anything_leaks false false false false (Some same_static_keys)))
        [(P1, P1); (P1, P2); (P2, P2)]
  | NoMisbinding victim th possession =>
      check_alike victim th (scenario_of p victim th not_yet_leaked (is_passive th)) [P1; P2]
        possession same_names
  end.

End Goals.
