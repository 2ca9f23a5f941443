"""What every step needs: tables, MPI, seeds, figures and reports."""
