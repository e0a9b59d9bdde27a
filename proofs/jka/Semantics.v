(** What can happen when any number of parties run a key agreement over the attacker's network. *)
From Mirrorball.Jka Require Export Algebra.

(** * Descriptions *)

Inductive role := P1 | P2.
Inductive name := S1 | E1 | S2 | E2.  (* A nonce is an ephemeral that no secret uses. *)

(** What a hash or the key can take: a point, a party's name (ID1 or ID2), or the point whose hash
    P1 is handed. The attacker chooses that point. For P2 it is its own E2. *)
Inductive item := Point (n : name) | Name (v : role) | Handed.

Record hash := { label : nat; inputs : list item }.

Inductive expression :=
| Number (z : Z) | Scalar (n : name) | Hash (index : nat)
| Add (x y : expression) | Mul (x y : expression).

Record agreement := {
  commits : bool;             (* P1 opens with a commitment, and shows E1 once it has E2 *)
  hashes_exponents : bool;    (* an ephemeral is the hash of its maker's randomness and static secret *)
  hashes : list hash;
  secrets : list expression;  (* each D *)
  bound : list item           (* what else goes into the key; the transcript is E1 and E2 *)
}.

(** The same four keys, as one party sees them. *)
Inductive key := OwnStatic | OwnEphemeral | PeerStatic | PeerEphemeral.

Definition seen_by (side : role) (n : name) : key :=
  match side, n with
  | P1, S1 | P2, S2 => OwnStatic
  | P1, E1 | P2, E2 => OwnEphemeral
  | P1, S2 | P2, S1 => PeerStatic
  | P1, E2 | P2, E1 => PeerEphemeral
  end.

Section Semantics.
Context {A : algebra} (p : agreement).
Local Open Scope algebra_scope.

(** * Sessions *)

(** An honest party goes by the atom of its static key. The other names are the attacker's. *)
Inductive identity := Honest (a : atom) | Rogue (n : nat).

Record session := {
  number : nat; side : role; static : atom; ephemeral : atom; peer : element; peer_name : identity
}.

(** A session, with the points that it was given and the outputs of its hashes. *)
Record run := { session_of :> session; received : element; handed : element; outputs : list atom }.

Definition value (r : run) (k : key) : element :=
  match k with
  | OwnStatic => val (static r)
  | OwnEphemeral => val (ephemeral r)
  | PeerStatic => peer r
  | PeerEphemeral => received r
  end.

Definition named (r : run) (n : name) := value r (seen_by (side r) n).

Definition name_of (s : session) (v : role) :=
  match side s, v with P1, P1 | P2, P2 => Honest (static s) | _, _ => peer_name s end.

Inductive datum := Element (x : element) | Identity (i : identity).

Definition view (r : run) (i : item) : datum :=
  match i with
  | Point n => Element (named r n)
  | Name v => Identity (name_of r v)
  | Handed => Element (match side r with P1 => handed r | P2 => named r E2 end)
  end.

Fixpoint evaluate (r : run) (e : expression) : element :=
  match e with
  | Number z => integer z
  | Scalar n => named r n
  | Hash i => match nth_error (outputs r) i with Some a => val a | None => 0 end
  | Add x y => evaluate r x + evaluate r y
  | Mul x y => evaluate r x * evaluate r y
  end.

Definition shared (r : run) := map (evaluate r) (secrets p).

(** The key derivation is perfect, so a key is the list of its inputs. *)
Definition session_key (r : run) := map (view r) (bound p) ++ map Element (shared r).

(** * Events. A trace lists them with the latest first. *)

Inductive event :=
| Static (a : atom)                  (* an honest party is made *)
| Registered (n : nat) (x : element)  (* the attacker gives a name of hers a key *)
| Ephemeral (a maker : atom)         (* an honest ephemeral is made, perhaps long before its use *)
| Chosen (a : atom)                  (* the attacker draws a scalar, or hashes anything else *)
| Hashed (l : nat) (data : list datum) (a : atom)  (* a hash is first computed, by anyone *)
| Leaked (a : atom)                  (* a static secret leaks, or an ephemeral's randomness *)
| Exposed (a : atom)                 (* a public ephemeral is seen before its turn *)
| Started (s : session)              (* and P1 sends its first message *)
| Received (s : session) (x : element)  (* it takes the peer's ephemeral, and shows its own *)
| Sent (r : run) (payload : nat)     (* app1 from P1, or app2 from P2 *)
| Accepted (r : run) (payload : nat)
| Revealed (r : run).                (* its session key leaks *)

Definition trace := list event.

(** * The attacker *)

Definition is_ephemeral (t : trace) (a : atom) := exists maker, In (Ephemeral a maker) t.

(** A hashed exponent is out only if both of the secrets that it hashes are. *)
Definition is_out (t : trace) (a : atom) :=
  In (Leaked a) t /\
  (hashes_exponents p = false \/ In (Static a) t
   \/ exists maker, In (Ephemeral a maker) t /\ In (Leaked maker) t).

Definition is_public (t : trace) (a : atom) :=
  In (Chosen a) t \/ is_out t a \/ exists l data, In (Hashed l data a) t.

Definition is_shown (t : trace) (a : atom) :=
  In (Static a) t \/ In (Exposed a) t
  \/ (exists s x, In (Received s x) t /\ ephemeral s = a)
  \/ (exists s, In (Started s) t /\ ephemeral s = a /\ side s = P1 /\ commits p = false).

Inductive knows_scalar (t : trace) : element -> Prop :=
| scalar_one : knows_scalar t 1
| scalar_atom a : is_public t a -> knows_scalar t (val a)
| scalar_add x y : knows_scalar t x -> knows_scalar t y -> knows_scalar t (x + y)
| scalar_opp x : knows_scalar t x -> knows_scalar t (- x)
| scalar_mul x y : knows_scalar t x -> knows_scalar t y -> knows_scalar t (x * y)
| scalar_inverse x y : knows_scalar t x -> x * y = 1 -> knows_scalar t y.

Inductive knows_point (t : trace) : element -> Prop :=
| point_generator : knows_point t 1
| point_atom a : is_shown t a -> knows_point t (val a)
| point_add x y : knows_point t x -> knows_point t y -> knows_point t (x + y)
| point_scale k x : knows_scalar t k -> knows_point t x -> knows_point t (k * x).

(** Every name is public, even before it has a key. *)
Definition knows_datum (t : trace) (x : datum) :=
  match x with Element x => knows_point t x | Identity _ => True end.

(** With the key she reads and forges app1 and app2. Without it she can only pass them on. *)
Definition knows_key (t : trace) (r : run) :=
  Forall (knows_datum t) (session_key r)
  \/ exists other, In (Revealed other) t /\ session_key other = session_key r.

(** * Valid traces *)

Definition draws (e : event) : option atom :=
  match e with Static a | Ephemeral a _ | Chosen a | Hashed _ _ a => Some a | _ => None end.

Definition is_fresh (t : trace) (a : atom) := forall e, In e t -> draws e <> Some a.

Definition is_output (t : trace) (r : run) (h : hash) (a : atom) :=
  In (Hashed (label h) (map (view r) (inputs h)) a) t.

(** The run has all that its key needs. It refuses a key or a D that is the identity. *)
Definition is_derived (t : trace) (r : run) :=
  In (Received r (received r)) t /\ knows_point t (received r) /\ knows_point t (handed r)
  /\ Forall2 (is_output t r) (hashes p) (outputs r) /\ ~ In 0 (peer r :: received r :: shared r).

Definition may_follow (t : trace) (e : event) : Prop :=
  match e with
  | Static a | Ephemeral a _ | Chosen a => is_fresh t a
  | Registered n x =>
      (* A name has one key. It may be any point, even another party's key. *)
      knows_point t x /\ forall y, ~ In (Registered n y) t
  | Hashed l data a =>
      (* A party uses its hashes only after it has shown its ephemeral, so all inputs are public. *)
      is_fresh t a /\ Forall (knows_datum t) data /\ forall b, ~ In (Hashed l data b) t
  | Leaked a => In (Static a) t \/ is_ephemeral t a
  | Exposed a => is_ephemeral t a
  | Started s =>
      (* The peer is anyone, even the party itself. The ephemeral may have been used. *)
      ~ In (Started s) t /\ In (Static (static s)) t
      /\ (exists maker, In (Ephemeral (ephemeral s) maker) t
                        /\ (hashes_exponents p = true -> maker = static s))
      /\ match peer_name s with
         | Honest b => In (Static b) t /\ peer s = val b
         | Rogue n => In (Registered n (peer s)) t
         end
  | Received s x =>
      (* A commitment fixes x. It is the attacker's own, or an honest one that she passes on. *)
      In (Started s) t /\ (forall y, ~ In (Received s y) t)
      /\ (knows_point t x \/ commits p = true /\ side s = P2 /\
          exists other, In (Started other) t /\ side other = P1 /\ x = val (ephemeral other))
  | Sent r _ =>
      is_derived t r /\ (forall other m, In (Sent other m) t -> session_of other <> r)
      /\ (side r = P2 -> exists m, In (Accepted r m) t)
  | Accepted r m =>
      is_derived t r /\ (forall other m, In (Accepted other m) t -> session_of other <> r)
      /\ (side r = P1 -> exists m, In (Sent r m) t)
      /\ (knows_key t r \/ exists sender,
            In (Sent sender m) t /\ side sender <> side r /\ session_key sender = session_key r)
  | Revealed r => is_derived t r
  end.

Fixpoint is_valid (t : trace) : Prop :=
  match t with [] => True | e :: before => may_follow before e /\ is_valid before end.

End Semantics.
