set implicit_transactions on
select @@lock_timeout, @@options
set lock_timeout 30000
IF @@TRANCOUNT = 0 BEGIN BEGIN TRAN IF @@TRANCOUNT = 2 COMMIT TRAN END SAVE TRAN [S10001]
set identity_insert "dbo"."t" on
IF @@TRANCOUNT = 0 BEGIN BEGIN TRAN IF @@TRANCOUNT = 2 COMMIT TRAN END SAVE TRAN [S10002]
insert into "dbo"."t" ("id", "document", "octets", "day") values (@P0, @P1, @P2, @P3)
-- 4, N'<é/>', null, null
set identity_insert "dbo"."t" off
IF @@TRANCOUNT = 0 BEGIN BEGIN TRAN IF @@TRANCOUNT = 2 COMMIT TRAN END SAVE TRAN [S10003]
set lock_timeout -1
