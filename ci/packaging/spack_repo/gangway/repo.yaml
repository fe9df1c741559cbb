repo:
  namespace: gangway
  api: v2.0
