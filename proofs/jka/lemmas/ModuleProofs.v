From Mirrorball.Jka Require Export Modules.

Section Module.
  Variables (m : module) (G : point m).
  Add Ring scalars : (is_ring m).

  Lemma julia_of_multiples a b s e s' e' :
    julia m a b s e (scale m s' G) (scale m e' G)
    = scale m (times m (plus m (times m a s) e) (plus m (times m b s') e')) G.
  Proof. unfold julia. now rewrite <- scale_times, <- scale_plus, <- scale_times. Qed.

  Lemma same_julia a b s1 e1 s2 e2 :
    julia m a b s1 e1 (scale m s2 G) (scale m e2 G)
    = julia m b a s2 e2 (scale m s1 G) (scale m e1 G).
  Proof. rewrite !julia_of_multiples. f_equal. ring. Qed.

  Lemma cancelled_julia a b s e x S :
    julia m a b s e S (canceller m (scale m x G) b S)
    = scale m x (add m (scale m a (scale m s G)) (scale m e G)).
  Proof.
    unfold julia, canceller.
    rewrite (add_commutes m (scale m x G)), add_associates, add_opposite.
    rewrite (add_commutes m (identity m)), add_identity.
    rewrite <- !scale_times, <- scale_plus, <- scale_times. f_equal. ring.
  Qed.
End Module.
