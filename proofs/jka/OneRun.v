(** Checks certificates that the attacker cannot compute a run's secrets.

    If the attacker knows a point, its second derivatives by unleaked keys are zero. A certificate
    starts from those equations for the victim's secrets, and ends at "a non-zero integer is 0". *)
From Mirrorball.Jka Require Export Claims Polynomials.
Local Open Scope lazy_bool_scope.

Definition key_rank (k : key) :=
  match k with OwnStatic => 0 | OwnEphemeral => 1 | PeerStatic => 2 | PeerEphemeral => 3 end.
Definition key_eqb (j k : key) := key_rank j =? key_rank k.

(** [Slope k] is the derivative of the received ephemeral by the secret key k. *)
Inductive variable := Key (k : key) | Slope (k : key) | Output (index : nat).

Definition rank (v : variable) :=
  match v with Key k => key_rank k | Slope k => 4 + key_rank k | Output i => 8 + i end.

#[global, refine] Instance by_rank : ordered variable := { compare u v := rank u ?= rank v }.
Proof. intros u v E%Nat.compare_eq. destruct u as [[]|[]|], v as [[]|[]|]; simpl in E; congruence. Defined.

Local Notation polynomial := (polynomial variable).

Inductive certificate :=
| Second (secret : nat) (j k : key)         (* that secret's derivative by j and k *)
| ByHash (index : nat) (c : certificate)    (* an equation's derivative by a hash output *)
| Times (factor : expression) (c : certificate)
| Plus (c1 c2 : certificate).

Record scenario := {
  unleaked : key -> bool;
  is_hidden : bool;  (* the victim's ephemeral was unseen when the peer's was fixed *)
  is_honest : bool   (* the peer's ephemeral is an honest one *)
}.

(** Which keys coincide. The peer's ephemeral is a [copy_of] itself if it equals no other key. *)
Record case := { is_own_peer : bool; copy_of : key }.

Definition is_p1 (side : role) := match side with P1 => true | P2 => false end.

Definition static_of (v : role) := match v with P1 => S1 | P2 => S2 end.

(** A hash's input. The peer is honest, so two names are equal just if their keys are. *)
Inductive token := PointOf (k : key) | NameOf (k : key) | Given.

Definition token_eqb (x y : token) :=
  match x, y with
  | PointOf j, PointOf k | NameOf j, NameOf k => key_eqb j k
  | Given, Given => true
  | _, _ => false
  end.

Section OneCase.
Context (p : agreement) (victim : role) (sc : scenario) (c : case).

Definition canonical (k : key) :=
  match k with
  | PeerStatic => if is_own_peer c then OwnStatic else PeerStatic
  | PeerEphemeral => copy_of c
  | _ => k
  end.

Definition token_of (i : item) :=
  match i with
  | Point n => PointOf (canonical (seen_by victim n))
  | Name v => NameOf (canonical (seen_by victim (static_of v)))
  | Handed => if is_p1 victim then Given else PointOf OwnEphemeral
  end.

Definition arguments (h : hash) := map token_of (inputs h).

Definition same_hash (i j : nat) :=
  match nth_error (hashes p) i, nth_error (hashes p) j with
  | Some g, Some h =>
      (i =? j) ||| ((label g =? label h) &&& list_eqb token_eqb (arguments g) (arguments h))
  | _, _ => false
  end.

Fixpoint expand (e : expression) : polynomial :=
  match e with
  | Number z => constant z
  | Scalar n => single (Key (canonical (seen_by victim n)))
  | Hash i => single (Output (match find (same_hash i) (seq 0 i) with Some j => j | None => i end))
  | Add x y => plus (expand x) (expand y)
  | Mul x y => times (expand x) (expand y)
  end.

Definition is_atom (k : key) := negb (key_eqb k PeerEphemeral) || is_honest sc.
Definition is_secret (k : key) := unleaked sc k && is_atom k.

Definition by_key (k : key) (v : variable) : polynomial :=
  match v with
  | Key j =>
      if is_atom j then indicator (key_eqb (canonical k) (canonical j))
      else if key_eqb k OwnEphemeral && is_hidden sc then [] else single (Slope k)
  | _ => []
  end.

(** The received ephemeral cannot depend on a hash of itself, or of a hidden ephemeral. *)
Definition is_late (i : nat) :=
  match nth_error (hashes p) i with
  | Some h =>
      let takes k := existsb (token_eqb (PointOf (canonical k))) (arguments h) in
      takes PeerEphemeral || is_hidden sc && takes OwnEphemeral
  | None => false
  end.

Definition by_hash (i : nat) (v : variable) : polynomial :=
  match v with Output j => indicator (same_hash i j) | _ => [] end.

Definition is_output_variable (v : variable) := match v with Output _ => true | _ => false end.
Definition has_only_outputs (q : polynomial) :=
  forallb (fun t => forallb is_output_variable (fst t)) q.

(** A polynomial that is zero if the attacker knows the secrets. A bad step gives 0 = 0. *)
Fixpoint equation (expanded : list polynomial) (proof : certificate) : polynomial :=
  match proof with
  | Second i j k =>
      if is_secret j && is_secret k
      then derive (by_key j) (derive (by_key k) (nth i expanded [])) else []
  | ByHash i proof =>
      let q := equation expanded proof in
      if (i <? length (hashes p)) && (is_late i || has_only_outputs q)
      then derive (by_hash i) q else []
  | Times factor proof => times (expand factor) (equation expanded proof)
  | Plus c1 c2 => plus (equation expanded c1) (equation expanded c2)
  end.

Definition is_absurd (q : polynomial) := match q with [([], z)] => is_small z | _ => false end.
Definition is_zero (q : polynomial) := match q with [] => true | _ => false end.

(** Either the victim refuses a D that is the identity, or some certificate applies. *)
Definition check_case (proofs : list certificate) :=
  let expanded := map expand (secrets p) in
  existsb is_zero expanded |||
  any (fun proof => is_absurd (equation expanded proof)) proofs.

End OneCase.

Definition is_possible (sc : scenario) (c : case) :=
  match copy_of c with
  | OwnStatic => negb (is_honest sc)
  | PeerStatic => negb (is_honest sc) && negb (is_own_peer c)
  | OwnEphemeral => negb (is_hidden sc)
  | PeerEphemeral => true
  end.

Definition cases := flat_map
  (fun k => [Build_case false k; Build_case true k])
  [PeerEphemeral; OwnEphemeral; OwnStatic; PeerStatic].

Definition is_handed (h : hash) := existsb (fun i => match i with Handed => true | _ => false end) (inputs h).

(** A handed hash has a label of its own, so it equals no other. *)
Definition has_distinct_labels (p : agreement) :=
  let indices := seq 0 (length (hashes p)) in
  forallb (fun i => forallb (fun j =>
    match nth_error (hashes p) i, nth_error (hashes p) j with
    | Some g, Some h => (i =? j) || negb (is_handed g && (label g =? label h))
    | _, _ => true
    end) indices) indices.

Definition check_scenario p victim sc proofs :=
  has_distinct_labels p &&&
  forallb (fun c => negb (is_possible sc c) ||| check_case p victim sc c proofs) cases.

(** * The honest run. No D may be the identity in it. *)

Definition honest_scenario := Build_scenario (fun _ => true) false true.
Definition honest_case := Build_case false PeerEphemeral.

(** Differentiating by the variables of a longest term leaves a constant. *)
Definition is_nonzero (p : agreement) (q : polynomial) :=
  let longer (m : list variable) (t : list variable * Z) := if length m <? length (fst t) then fst t else m in
  let by_variable v :=
    match v with
    | Key k => derive (by_key honest_scenario honest_case k)
    | Output i => if i <? length (hashes p) then derive (by_hash p P1 honest_case i) else fun _ => []
    | Slope _ => fun _ => []
    end in
  is_absurd (fold_right by_variable q (fold_left longer q [])).

Definition check_executable (p : agreement) :=
  has_distinct_labels p && forallb (fun e => is_nonzero p (expand p P1 honest_case e)) (secrets p).
