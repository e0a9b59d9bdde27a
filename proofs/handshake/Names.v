(** The name of a goal, such as m2_secrecy_s_rs_late, read off the very term that is checked.

    Each result is printed under this name, and the suite looks it up by the name that it gave
    the question. So it cannot take the answer to one goal for the answer to another. *)
From Mirrorball.Handshake Require Export Implication.

(** The standard library's strings take five times as long to load and print. *)
Inductive name := Name (letters : list Byte.byte).
Definition letters (n : name) := let (bytes) := n in bytes.
Declare Scope name_scope.
String Notation name Name letters : name_scope.
#[global] Open Scope name_scope.

Definition joined (parts : list name) : name := Name (flat_map letters parts).
Definition only_if (test : bool) (part : name) : name := if test then part else "".

Definition message_name (number : nat) : name :=
  let digit n := nth n ["0"; "1"; "2"; "3"; "4"; "5"; "6"; "7"; "8"; "9"] "?" in
  joined ["m"; only_if (10 <=? number) (digit (number / 10)); digit (number mod 10)].

(** For a transport message, that is the whole handshake. *)
Fixpoint before_field (o : op) (ops : list op) : list op :=
  match ops with
  | [] => []
  | first :: rest => if op_eq_dec o first then [] else first :: before_field o rest
  end.

Definition is_payload (o : op) : bool := match o with Field _ (Payload _) _ => true | _ => false end.

(** The numbers go on into transport, where the sender of the last handshake message is second. *)
Definition message_number (sc : script) (o : op) (sender : role) : nat :=
  let earlier := length (filter is_payload (before_field o (handshake sc))) in
  let sent_last := same_role sender (if Nat.odd earlier then Initiator else Responder) in
  earlier + if is_transport o && sent_last && may_send sc (peer sender) then 2 else 1.

Definition leak_name (key : name) (w : when) : name :=
  match w with Never => "" | Late => joined ["_"; key; "_late"] | Early => joined ["_"; key] end.

(** A name says nothing of a key that the victim has not used, so the goal must not either. *)
Definition key_name (is_used : bool) (key : name) (w : when) : name :=
  if is_used then leak_name key w else match w with Early => "" | _ => "_?" end.

Definition psks_name (times : list when) : name :=
  let turns := ["first"; "second"; "third"; "fourth"; "fifth"; "sixth"; "seventh"; "eighth"] in
  let first := hd Never times in
  if forallb (fun w => at_most w first && at_most first w) times then leak_name "psk" first
  else joined (map (fun i => leak_name (joined [nth i turns "?"; "_psk"]) (nth i times Never))
                 (seq 0 (length times))).

Definition property_name (p : property) : name :=
  match p with
  | Secrecy => "_secrecy"
  | Authentication => "_authentication"
  | NoReplay => "_no_replay"
  | NoReflection => "_no_reflection"
  end.

Definition content_name (c : content) : name :=
  match c with
  | Its (PublicKey _ S) => "_static"
  | Its (PublicKey _ E) => "_ephemeral"
  | Its (PublicKey _ E1) => "_e1"
  | Its (Ciphertext S) => "_skem"
  | Its (Ciphertext E) => "_ekem"
  | Its (Ciphertext E1) => "_ekem1"
  | Payload _ | Transport => ""
  end.

Definition name_of (sc : script) (g : goal) : name :=
  let 'Goal property o waits is_passive l := g in
  match o with
  | Field sender content _ =>
      let earlier := before_field o (handshake sc) in
      let has_static r := existsb (carries_key r S) earlier in
      let has_ephemeral r := existsb (carries_ephemeral r) earlier in
      let victim := victim_role property sender in
      joined [
        message_name (message_number sc o sender);
        content_name content;
        property_name property;
        only_if is_passive "_passive";
        key_name (has_static victim) "s" (own_static l);
        key_name (has_ephemeral victim) "e" (own_ephemeral l);
        key_name (has_static (peer victim)) "rs" (peer_static l);
        key_name (has_ephemeral (peer victim)) "re" (peer_ephemeral l);
        psks_name (map (psk l) (seq 0 (length (filter is_psk earlier))));
        leak_name "dh" (dh_break l);
        leak_name "kem" (kem_break l);
        only_if waits "_after_receiving"
      ]
  | _ => "?"
  end.
