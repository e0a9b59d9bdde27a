(** What it means for a goal to hold. *)
From Mirrorball.Jka Require Export Semantics.

(** What two runs must have in common. With [in_either_role], one's P1 may be the other's P2. *)
Record likeness := { points : list name; names : list role; in_either_role : bool }.

Definition same_view := Build_likeness [S1; E1; S2; E2] [] false.
Definition same_named_view := Build_likeness [S1; E1; S2; E2] [P1; P2].
Definition same_static_keys := Build_likeness [S1; S2] [] true.
Definition same_names := Build_likeness [] [P1; P2] true.

Definition compared (l : likeness) := map Point (points l) ++ map Name (names l).

Definition opposite (v : role) := match v with P1 => P2 | P2 => P1 end.

Definition mirrored (i : item) :=
  match i with
  | Point n => Point match n with S1 => S2 | E1 => E2 | S2 => S1 | E2 => E1 end
  | Name v => Name (opposite v)
  | Handed => Handed
  end.

(** When a secret may leak. [Afterwards] is after the event that the goal is about. *)
Inductive time := Never | Afterwards | Anytime.

(** What may befall the victim's run. Anything may befall other parties and their runs. *)
Record threat := {
  own_static : time; own_ephemeral : time; peer_static : time; peer_ephemeral : time;
  exposes : bool;     (* its public ephemeral may be seen early *)
  repeats : bool;     (* other sessions may use its ephemeral *)
  is_passive : bool;  (* the ephemeral that it receives is an honest one *)
  reveals : option likeness  (* the keys of runs that lack it may leak; with None, no key does *)
}.

Definition leaks (th : threat) (k : key) : time :=
  match k with
  | OwnStatic => own_static th | OwnEphemeral => own_ephemeral th
  | PeerStatic => peer_static th | PeerEphemeral => peer_ephemeral th
  end.

Inductive goal :=
| Secrecy (victim : role) (th : threat)
| Agreement (victim : role) (th : threat)
| NoReplay (victim : role) (th : threat)
| UniqueKey (victim : role)
| NoUnknownKeyShare
| NoMisbinding (victim : role) (th : threat) (with_possession : bool).

Section Claims.
Context {A : algebra} (p : agreement).

Definition alike (l : likeness) (r other : run) :=
  Forall (fun i => view r i = view other i) (compared l)
  \/ in_either_role l = true /\ Forall (fun i => view r i = view other (mirrored i)) (compared l).

Definition has_own_ephemeral (t : trace) (s : session) :=
  forall other, In (Started other) t -> ephemeral other = ephemeral s -> other = s.

(** The run's peer is honest, and trace t keeps within the threat. [before] is t up to the event. *)
Record is_covered (th : threat) (r : run) (before t : trace) : Prop := {
  honest_peer : exists b, peer_name r = Honest b;
  allowed_leaks : forall k a, value r k = val a ->
    match leaks th k with
    | Never => ~ In (Leaked a) t | Afterwards => ~ In (Leaked a) before | Anytime => True
    end;
  allowed_exposure : exposes th = false -> ~ In (Exposed (ephemeral r)) t;
  allowed_repeats : repeats th = false -> has_own_ephemeral t r;
  honest_ephemeral : is_passive th = true ->
    exists a, is_ephemeral before a /\ received r = val a;
  allowed_reveals : forall other, In (Revealed other) t ->
    exists l, reveals th = Some l /\ ~ alike l r other
}.

(** P1 holds its key when it sends app1, and P2 when it accepts app1. *)
Definition takes_key (r : run) (m : nat) :=
  match side r with P1 => Sent r m | P2 => Accepted r m end.

(** * The premises of each kind of goal *)

Definition at_key (victim : role) (th : threat) (later before : trace) (r : run) (m : nat) :=
  let t := later ++ takes_key r m :: before in
  is_valid p t /\ side r = victim /\ is_covered th r before t.

Definition at_acceptance (victim : role) (th : threat) (before : trace) (r : run) (m : nat) :=
  is_valid p (Accepted r m :: before) /\ side r = victim /\ is_covered th r before before.

Definition one_key (t : trace) (r other : run) :=
  is_valid p t /\ is_derived p t r /\ is_derived p t other /\ session_key p other = session_key p r.

Definition one_key_in_role (victim : role) (t : trace) (r other : run) :=
  one_key t r other /\ side r = victim /\ side other = victim /\ has_own_ephemeral t r.

(** The attacker has the secret of each key that she registers. *)
Definition possesses (t : trace) := forall n x, In (Registered n x) t -> knows_scalar p t x.

Definition shares_key (victim : role) (th : threat) (with_possession : bool) t (r other : run) :=
  one_key t r other /\ side r = victim /\ is_covered th r t t
  /\ (with_possession = true -> possesses t).

(** * What follows from them, if the goal holds *)

Definition secrecy (victim : role) (th : threat) := forall later before r m,
  at_key victim th later before r m -> ~ knows_key p (later ++ takes_key r m :: before) r.

Definition agreement_holds (victim : role) (th : threat) := forall before r m,
  at_acceptance victim th before r m ->
  exists sender, In (Sent sender m) before /\ side sender <> side r
    /\ alike same_view r sender /\ session_key p sender = session_key p r.

(** No other run in its role has accepted anything under its key. *)
Definition accepts_first (victim : role) (th : threat) := forall before r m other n,
  at_acceptance victim th before r m -> In (Accepted other n) before -> side other = victim ->
  session_key p other <> session_key p r.

Definition unique_key (victim : role) := forall t r other,
  one_key_in_role victim t r other -> session_of other = r.

Definition no_unknown_key_share := forall t r other,
  one_key t r other -> alike same_static_keys r other.

Definition no_misbinding (victim : role) (th : threat) (with_possession : bool) := forall t r other,
  shares_key victim th with_possession t r other -> alike same_names r other.

Definition holds_in (g : goal) : Prop :=
  match g with
  | Secrecy victim th => secrecy victim th
  | Agreement victim th => agreement_holds victim th
  | NoReplay victim th => agreement_holds victim th /\ accepts_first victim th
  | UniqueKey victim => unique_key victim
  | NoUnknownKeyShare => no_unknown_key_share
  | NoMisbinding victim th with_possession => no_misbinding victim th with_possession
  end.

(** * A run that meets the premises, so that the goal does not hold for want of one *)

(** Each secret that the threat lets leak at that time does leak in t. *)
Definition all_leak (th : threat) (when : time) (r : run) (t : trace) :=
  forall k, leaks th k = when -> exists a, value r k = val a /\ In (Leaked a) t.

Definition can_take_key victim th := exists later before r m,
  at_key victim th later before r m /\ all_leak th Anytime r before /\ all_leak th Afterwards r later.

Definition can_accept victim th := exists before r m,
  at_acceptance victim th before r m /\ all_leak th Anytime r before.

Definition can_derive victim := exists t r, one_key_in_role victim t r r.

Definition can_share victim th with_possession := exists t r other,
  shares_key victim th with_possession t r other /\ side other <> victim /\ all_leak th Anytime r t.

(** Two distinct parties exchange app1 and app2 under one key. *)
Definition honest_run_completes := exists t (r1 r2 : run),
  is_valid p t /\ side r1 = P1 /\ side r2 = P2 /\ static r1 <> static r2
  /\ alike (same_named_view false) r1 r2
  /\ session_key p r1 = session_key p r2 /\ In (Accepted r2 1) t /\ In (Accepted r1 2) t.

Definition premises_are_met (g : goal) : Prop :=
  match g with
  | Secrecy victim th => can_take_key victim th
  | Agreement victim th | NoReplay victim th => can_accept victim th
  | UniqueKey victim => can_derive victim
  | NoUnknownKeyShare => honest_run_completes
  | NoMisbinding victim th with_possession => can_share victim th with_possession
  end.

End Claims.

(** A run needs one atom for each of four keys, and one for each hash. *)
Definition given_atoms (p : agreement) (fact : algebra -> Prop) :=
  forall (A : algebra) (supply : list atom),
  NoDup supply -> length supply = 4 + length (hashes p) -> fact A.

Definition is_executable (p : agreement) := given_atoms p (fun A => @honest_run_completes A p).

Definition holds (p : agreement) (g : goal) :=
  (forall A : algebra, holds_in p g) /\ given_atoms p (fun A => @premises_are_met A p g).
