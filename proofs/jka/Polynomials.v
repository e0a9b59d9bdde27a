(** Polynomials with integer coefficients, for the checker. No goal's meaning rests on them. *)
From Mirrorball.Jka Require Export Semantics.

(** [Slope k] is the derivative of the received ephemeral by the secret key k. *)
Inductive variable := Key (k : key) | Slope (k : key) | Output (index : nat).

Definition key_rank (k : key) :=
  match k with OwnStatic => 0 | OwnEphemeral => 1 | PeerStatic => 2 | PeerEphemeral => 3 end.
Definition key_eqb (j k : key) := key_rank j =? key_rank k.
Definition rank (v : variable) :=
  match v with Key k => key_rank k | Slope k => 4 + key_rank k | Output i => 8 + i end.

Definition monomial := list variable.
Definition polynomial := list (monomial * Z).

Fixpoint list_eqb {T} (eqb : T -> T -> bool) (xs ys : list T) :=
  match xs, ys with
  | [], [] => true
  | x :: xs, y :: ys => if eqb x y then list_eqb eqb xs ys else false
  | _, _ => false
  end.

Fixpoint add_term (m : monomial) (z : Z) (q : polynomial) : polynomial :=
  match q with
  | [] => if (z =? 0)%Z then [] else [(m, z)]
  | (n, y) :: rest =>
      if list_eqb (fun u v => rank u =? rank v) m n
      then if (z + y =? 0)%Z then rest else (n, (z + y)%Z) :: rest
      else (n, y) :: add_term m z rest
  end.

Definition plus (q r : polynomial) := fold_right (fun t => add_term (fst t) (snd t)) r q.

Fixpoint insert (v : variable) (m : monomial) : monomial :=
  match m with
  | u :: rest => if rank v <=? rank u then v :: m else u :: insert v rest
  | [] => [v]
  end.

Definition times_term (m : monomial) (z : Z) (q : polynomial) : polynomial :=
  map (fun t => (fold_right insert (fst t) m, (z * snd t)%Z)) q.

Definition times (q r : polynomial) :=
  fold_right (fun t => plus (times_term (fst t) (snd t) r)) [] q.

Definition constant (z : Z) : polynomial := add_term [] z [].
Definition single (v : variable) : polynomial := [([v], 1%Z)].

(** The product rule, given the derivative of each variable. *)
Fixpoint derive_monomial (dv : variable -> polynomial) (m : monomial) : polynomial :=
  match m with
  | [] => []
  | v :: rest => plus (times_term rest 1 (dv v)) (times_term [v] 1 (derive_monomial dv rest))
  end.

Definition derive (dv : variable -> polynomial) (q : polynomial) :=
  fold_right (fun t => plus (times_term [] (snd t) (derive_monomial dv (fst t)))) [] q.
