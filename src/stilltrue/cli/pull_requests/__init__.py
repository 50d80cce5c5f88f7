"""What `audit` and `impact` tell a pull request: annotations, a job summary and SARIF."""
