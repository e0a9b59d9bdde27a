(** What it means for a goal to hold. *)
From Mirrorball.Handshake Require Export Semantics.

(** When a key may leak, measured from the victim's step: its sending of a secret, or its
    accepting of a message. [Early] means at any time. *)
Inductive when := Never | Late | Early.

(** The keys of the victim's session. Every other key may leak at any time. *)
Record leaks := Leaks {
  own_static : when; own_ephemeral : when;
  peer_static : when; peer_ephemeral : when;
  psks : list when (** in the order in which they are mixed in *)
}.

Definition psk (l : leaks) (index : nat) : when := nth index (psks l) Early.

Inductive property := Secrecy | Authentication | NoReplay | NoReflection.

(** The role that a property protects, for a field from [sender]. *)
Definition victim_role (p : property) (sender : role) : role :=
  match p with Secrecy => sender | _ => peer sender end.

Record goal := Goal {
  asks : property;
  field : op;
  (** Whether the goal covers only a victim that has received a transport message. *)
  after_transport : bool;
  passive : bool;
  permits : leaks
}.

Section Meaning.
  Context {cs : construction}.
  (** The trace is [after ++ Step s past o v :: before], and [s] is the victim. *)
  Variables (after before : trace) (s : session) (past : view) (o : op) (v : term).
  Let tr := after ++ Step s past o v :: before.
  Let remote (k : kind) := key_of (peer (plays s)) k past.

  Definition guarded (w : when) (k : key) : Prop :=
    match w with
    | Never => ~ In (Leak k) tr
    | Late => ~ In (Leak k) before
    | Early => True
    end.

  (** The scenario. If the victim has a static key for its peer, it is an honest party's in
      some encoding; if it has none, its peer is anyone. A passive attacker passes on an
      honest ephemeral; an active one may forge it. *)
  Record scenario (g : goal) : Prop := {
    guards_own_static : guarded (own_static (permits g)) (Static (owner s));
    guards_own_ephemeral : guarded (own_ephemeral (permits g)) (Ephemeral s);
    guards_peer_static : forall t, remote S = Some t ->
      exists a, encodes t (Static a) /\ guarded (peer_static (permits g)) (Static a);
    guards_peer_ephemeral : forall t s', remote E = Some t -> encodes t (Ephemeral s') ->
      guarded (peer_ephemeral (permits g)) (Ephemeral s');
    guards_psks : forall i n, In (MixPsk i, Private (PreShared n)) past ->
      guarded (psk (permits g) i) (PreShared n);
    is_passive : passive g = true -> forall t, remote E = Some t ->
      exists s', encodes t (Ephemeral s')
        /\ (passive_keeps_roles = true -> plays s' = peer (plays s));
    has_had_transport : after_transport g = true ->
      In (transport (peer (plays s))) (map fst past)
  }.

  (** The attacker has every public key, so a key is hidden if the key sealing it is. *)
  Definition confidential : Prop :=
    match o with
    | Field _ (Its _) _ => is_encrypted o = true /\ ~ knows tr (key_for o past)
    | _ => v = Secret s (length past) -> ~ knows tr v
    end.

  (** [s'] has already taken this very step, with the same prologue, keys (byte for byte),
      DH results, psks and payloads, whether or not the dialect absorbs them. *)
  Definition took_same_step (s' : session) : Prop :=
    exists past', In (Step s' past' o v) before /\ history o past' = history o past.

  Definition sent_by (s' : session) : Prop :=
    plays s' = peer (plays s) /\ took_same_step s'
    /\ forall t, remote S = Some t -> t = public_key (Static (owner s')).

  Definition names_own_party : Prop :=
    exists r, key_of r S past = Some (public_key (Static (owner s))).

  Definition satisfied (p : property) : Prop :=
    match p with
    | Secrecy => sends s o -> confidential
    | Authentication => receives s o -> exists s', sent_by s'
    | NoReplay => receives s o ->
        (exists s', sent_by s') /\ forall s', plays s' = plays s -> ~ took_same_step s'
    | NoReflection => receives s o ->
        exists s', sent_by s' /\ (owner s' = owner s -> names_own_party)
    end.

  (** The step is one of those that [satisfied] asks something of. *)
  Definition is_at_stake (p : property) : Prop :=
    match p, o with
    | Secrecy, Field _ (Its _) _ => sends s o
    | Secrecy, _ => sends s o /\ v = Secret s (length past)
    | _, _ => receives s o
    end.
End Meaning.

Definition holds {cs : construction} (sc : script) (g : goal) : Prop :=
  forall after before s past v,
    run sc (after ++ Step s past (field g) v :: before) ->
    scenario after before s past (field g) v g ->
    satisfied after before s past (field g) v (asks g).

(** Some run meets all of the goal's premises, so the goal does not hold for want of one. *)
Definition can_arise {cs : construction} (sc : script) (g : goal) : Prop :=
  exists after before s past v,
    run sc (after ++ Step s past (field g) v :: before)
    /\ scenario after before s past (field g) v g
    /\ is_at_stake s past (field g) v (asks g).

(** Any two parties can finish the handshake with the same view, with no leak, and then
    exchange any sequence of transport messages. *)
Definition honest_runs_complete {cs : construction} (sc : script) : Prop :=
  forall a b senders, Forall (fun r => may_send sc r = true) senders ->
    exists tr, run sc tr /\ (forall k, ~ In (Leak k) tr)
      /\ view_of (Session a Initiator 0) tr = view_of (Session b Responder 0) tr
      /\ rev (map fst (view_of (Session a Initiator 0) tr)) = handshake sc ++ map transport senders.
